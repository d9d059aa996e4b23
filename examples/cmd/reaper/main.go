// Reaper deletes a volume. It writes twice from one read, so its second write conflicts.
package main

import (
	"example.com/cluster/apiserver"
	"k8s.io/klog/v2"
)

func main() {
	defer klog.Flush()
	server := apiserver.Serve(apiserver.Resource{
		Kind: "volumes", Name: "shop-data", ResourceVersion: 41, Finalizers: []string{"example.com/snapshots", "example.com/detach"},
	})
	klog.Info("Starting the reaper")
	for attempt := 0; attempt < 2; attempt++ {
		volume := server.Read()
		klog.Infof("Reaping volume: %+v", volume)
		if err := release(server, volume); err != nil {
			klog.Errorf("Failed to reap %s: %v", volume.Name, err)
		}
	}
}

func release(server *apiserver.Server, volume apiserver.Resource) error {
	for len(volume.Finalizers) > 0 {
		klog.Infof("Removing finalizer %s", volume.Finalizers[0])
		volume.Finalizers = volume.Finalizers[1:]
		if err := server.Write(volume); err != nil {
			return err
		}
	}
	return nil
}
