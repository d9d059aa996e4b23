// Taint marks a node for maintenance, while the node reports its own status.
package main

import (
	"fmt"
	"os"

	"example.com/cluster/apiserver"
)

func main() {
	server := apiserver.Serve(apiserver.Resource{Kind: "nodes", Name: os.Args[1]})
	reported := make(chan error)
	go func() { reported <- server.Write(server.Read()) }()

	node := server.Read()
	node.Taints = append(node.Taints, "maintenance")
	err := <-reported
	if err == nil {
		err = server.Write(node)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "Error from server (Conflict):", err)
		os.Exit(1)
	}
}
