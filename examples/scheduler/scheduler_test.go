package scheduler

import (
	"testing"
	"time"
)

// To end this flake, wait for the event as well: waitFor(t, "the event", ...).
// Or swap the calls of bind and record in scheduler.go.
func TestBoundPodHasEvent(t *testing.T) {
	s := Start("node-a", "node-b")
	defer s.Stop()
	s.Submit("web-0")

	waitFor(t, "the binding", func() bool { return s.NodeOf("web-0") != "" })
	if s.LastEvent("web-0") != "Scheduled" {
		t.Fatalf("pod %q is bound but has no Scheduled event", "web-0")
	}
}

func TestPodsTakeNodesInTurn(t *testing.T) {
	s := Start("node-a", "node-b")
	defer s.Stop()
	s.Submit("web-0")
	s.Submit("web-1")

	waitFor(t, "the second binding", func() bool { return s.NodeOf("web-1") != "" })
	if got := s.NodeOf("web-1"); got != "node-b" {
		t.Errorf("NodeOf(web-1) = %q, want %q", got, "node-b")
	}
}

func waitFor(t *testing.T, what string, done func() bool) {
	for try := 1; !done(); try++ {
		if try == 5000 {
			t.Fatalf("gave up waiting for %s", what)
		}
		if try == 1 {
			t.Logf("Warning: %s is not there yet. Will retry.", what)
		}
		time.Sleep(time.Millisecond)
	}
}
