package hook

import (
	"testing"
	"time"
)

func TestTraceEndsOnlyOnceItsTimeHasReallyPassed(t *testing.T) {
	r := start(t, "trace=detailed")
	// As when a thousand goroutines have each waited for the others.
	r.traceCost = time.Hour
	At(1)
	r.began -= time.Minute
	At(2)
	At(3)
	expect(t, len(recordsOf(t, "event")), 1)
	expect(t, len(recordsOf(t, "truncated")), 1)
}
