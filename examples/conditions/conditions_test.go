package conditions

import (
	"testing"
	"time"
)

func TestSetStampsTheTransition(t *testing.T) {
	var ready Condition
	ready.Set("True")
	if now := time.Now().Truncate(time.Second); !ready.LastTransition.Equal(now) {
		t.Errorf("the transition was at %v, want %v", ready.LastTransition, now)
	}
}
