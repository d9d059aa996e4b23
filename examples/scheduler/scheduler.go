// Package scheduler binds pods to nodes in the background.
package scheduler

import "sync"

// Scheduler hands out nodes in turn, and keeps an event for each pod that it binds.
type Scheduler struct {
	pending chan string

	mu     sync.Mutex
	nodeOf map[string]string
	events map[string]string
}

// Start runs a scheduler until Stop is called.
func Start(nodes ...string) *Scheduler {
	s := &Scheduler{pending: make(chan string, 16), nodeOf: map[string]string{}, events: map[string]string{}}
	go s.run(nodes)
	return s
}

func (s *Scheduler) run(nodes []string) {
	turn := 0
	for pod := range s.pending {
		s.bind(pod, nodes[turn%len(nodes)])
		s.record(pod, "Scheduled")
		turn++
	}
}

func (s *Scheduler) bind(pod, node string) {
	s.mu.Lock()
	s.nodeOf[pod] = node
	s.mu.Unlock()
}

func (s *Scheduler) record(pod, reason string) {
	s.mu.Lock()
	s.events[pod] = reason
	s.mu.Unlock()
}

// Submit queues a pod.
func (s *Scheduler) Submit(pod string) { s.pending <- pod }

// Stop ends the scheduler once its queue is empty.
func (s *Scheduler) Stop() { close(s.pending) }

// NodeOf is empty until the pod is bound.
func (s *Scheduler) NodeOf(pod string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.nodeOf[pod]
}

// LastEvent is the reason of the pod's newest event.
func (s *Scheduler) LastEvent(pod string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.events[pod]
}
