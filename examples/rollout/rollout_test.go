package rollout

import (
	"reflect"
	"testing"
)

func TestSyncCountsNewReplica(t *testing.T) {
	c := NewController(storefront(2))
	c.Sync()

	if got, want := c.Get(), storefront(3); !reflect.DeepEqual(got, want) {
		t.Errorf("wrong rollout after Sync\n got: %+v\nwant: %+v", got, want)
	}
}

func storefront(ready int) Rollout {
	limits := map[string]string{"cpu": "500m", "memory": "256Mi"}
	return Rollout{
		Meta: Meta{Name: "storefront", Namespace: "shop", Generation: 7, Labels: map[string]string{"app": "storefront", "tier": "web"}},
		Spec: Spec{
			Replicas: 3,
			Strategy: Strategy{Type: "RollingUpdate", MaxSurge: 1},
			Containers: []Container{
				{Name: "server", Image: "storefront-2.4.1", Ports: []int{8080, 8443}, Limits: limits},
				{Name: "metrics", Image: "exporter-0.9.0", Ports: []int{9102}, Limits: limits},
			},
		},
		Status: Status{
			ObservedGeneration: 7,
			Replicas:           3,
			UpdatedReplicas:    ready,
			ReadyReplicas:      ready,
			Conditions: []Condition{
				{Type: "Available", Status: "True", Reason: "MinimumReplicasAvailable"},
				{Type: "Progressing", Status: "True", Reason: "ReplicaSetUpdated"},
			},
		},
	}
}
