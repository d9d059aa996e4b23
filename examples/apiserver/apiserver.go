// Package apiserver keeps one resource, and refuses a write that is based on an old version of it.
package apiserver

import (
	"fmt"
	"sync"
)

type Resource struct {
	Kind, Name      string
	ResourceVersion int
	Finalizers      []string
	Taints          []string
}

type Server struct {
	lock    sync.RWMutex
	current Resource
}

func Serve(resource Resource) *Server { return &Server{current: resource} }

func (s *Server) Read() Resource {
	s.lock.RLock()
	defer s.lock.RUnlock()
	return s.current
}

// Write fails with the words of a Kubernetes API server.
func (s *Server) Write(next Resource) error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if next.ResourceVersion < s.current.ResourceVersion {
		return fmt.Errorf("Operation cannot be fulfilled on %s %q: the object has been modified; "+
			"please apply your changes to the latest version and try again", next.Kind, next.Name)
	}
	next.ResourceVersion++
	s.current = next
	return nil
}
