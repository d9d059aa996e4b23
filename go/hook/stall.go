//go:build go1.21

package hook

import (
	"runtime"
	"time"
	_ "unsafe" // for go:linkname
)

const (
	// A delay looks this often whether its run is over, so that it does not reach into the next.
	longNap = 2 * time.Millisecond
	// A hold looks this often for what it waits for.
	shortNap = 100 * time.Microsecond
)

var (
	started     = time.Now()
	startedNano = nanotime()
	stalling    int // how many goroutines are delayed or held now
)

// stallTime adds up stalls, those that have not ended among them.
type stallTime struct {
	ended      time.Duration
	active     int
	beginnings time.Duration // the sum of those of the active stalls
}

//go:norace
func (t *stallTime) total() time.Duration {
	return t.ended + time.Duration(t.active)*now() - t.beginnings
}

//go:norace
func (t *stallTime) begin(at time.Duration) {
	t.active++
	t.beginnings += at
}

//go:norace
func (t *stallTime) end(began, at time.Duration) {
	t.active--
	t.beginnings -= began
	t.ended += at - began
}

// A stall keeps one goroutine waiting for one choice, within the choice's limit and the run's budget.
type stall struct {
	choice *choice
	began  time.Duration
	waited time.Duration
	looked time.Duration
}

//go:norace
func (r *run) budgetLeft() time.Duration {
	lock()
	left := r.budget - r.stalls.total()
	unlock()
	return left
}

//go:norace
func (c *choice) beginStall(v *visit) stall {
	lock()
	at := now()
	c.stalls.begin(at)
	c.run.stalls.begin(at)
	stalling++
	unlock()
	if v.traced {
		v.record("stall").write()
	}
	return stall{choice: c, began: at, looked: at}
}

// nap sleeps for up to the given time. It is false, at once, where the stall must end.
//
//go:norace
func (s *stall) nap(length time.Duration) bool {
	c := s.choice
	length = min(length, c.limit-s.waited, c.run.budgetLeft())
	if length <= 0 || c.run.over {
		return false
	}
	if inBubble() {
		runtime.Gosched()
	} else {
		time.Sleep(length)
	}
	at := now()
	step := at - s.looked
	if debugging {
		step = min(step, 2*longNap)
	}
	s.waited, s.looked = s.waited+step, at
	return true
}

// napUntil is false where the stall had to end first.
//
//go:norace
func (s *stall) napUntil(happened *bool) bool {
	for !*happened {
		if !s.nap(shortNap) {
			return false
		}
	}
	return true
}

//go:norace
func (s *stall) end(v *visit, timedOut bool) {
	c := s.choice
	lock()
	at := now()
	c.stalls.end(s.began, at)
	c.run.stalls.end(s.began, at)
	stalling--
	if timedOut {
		c.timedOut++
	}
	// Once the test has ended, the report keeps what held at that moment.
	if isPowerOfTwo(c.times) && !c.run.ended {
		reportEffect(c, false, false)
	}
	unlock()
	v.stalled += at - s.began
}

// In a testing/synctest bubble the clock is fake, and a sleeping goroutine counts as idle, so a sleep would fail
// correct tests. Staying runnable for a while is a schedule that the bubble really allows.
func inBubble() bool { return (time.Since(started) - now()).Abs() > 24*time.Hour }

// now is the real time since the process began, also in a bubble.
func now() time.Duration { return time.Duration(nanotime() - startedNano) }

// The runtime promises to keep this name: see go.dev/issue/67401.
//
//go:linkname nanotime runtime.nanotime
func nanotime() int64
