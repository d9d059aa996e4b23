//go:build go1.21

package hook

import (
	"runtime"
	"slices"
	"strings"
	"time"
)

// How long a test's goroutines get to end, or to block for good, once the test is over.
const (
	patienceWithActive  = time.Second
	patienceWithBlocked = 250 * time.Millisecond
	patienceWithLasting = 10 * time.Millisecond
	// Once one has leaked, others may be about to.
	patienceAfterLeak = 20 * time.Millisecond
)

// Only the goroutines of top-level tests use these, one after the other.
var (
	// By id: the goroutines that were there before the current run.
	earlier map[string]bool
	// By origin: goroutines that outlasted all patience once, such as a ticker's, and are hardly waited for again.
	lasting = map[string]bool{}
)

func noteEarlierGoroutines() {
	if !looksAtLeaks {
		return
	}
	earlier = map[string]bool{}
	for _, s := range allStacks() {
		earlier[s.id()] = true
	}
}

// checkLeaks reports what the run has left behind so far, and is true if any of it can never go on.
//
//go:norace
func checkLeaks(r *run, test string) bool {
	if !looksAtLeaks {
		return false
	}
	waitForStalls()
	left := settledLeftovers()
	var dump strings.Builder
	for _, s := range left {
		dump.WriteString(string(s) + "\n\n")
	}
	if len(left) > 0 || r.hadLeftovers {
		reportGoroutines("leftover", r, test, dump.String())
	}
	r.hadLeftovers = len(left) > 0
	return slices.ContainsFunc(left, stack.isLeaked)
}

func settledLeftovers() []stack {
	runtime.Gosched()
	began, firstLeak := now(), forever
	for pause := 200 * time.Microsecond; ; pause = min(2*pause, 100*time.Millisecond) {
		left := leftovers()
		if provesLeaks && slices.ContainsFunc(left, stack.waitsForOthers) {
			markLeaked()
			left = leftovers()
		}
		patience := time.Duration(0)
		for _, s := range left {
			if s.isLeaked() {
				firstLeak = min(firstLeak, now())
			} else {
				patience = max(patience, patienceWith(s))
			}
		}
		if now()-firstLeak > patienceAfterLeak {
			return left
		}
		if now()-began >= patience {
			for _, s := range left {
				lasting[s.origin()] = true
			}
			return left
		}
		time.Sleep(pause)
	}
}

func patienceWith(s stack) time.Duration {
	switch {
	case lasting[s.origin()]:
		return patienceWithLasting
	case s.goesOnAlone():
		return patienceWithActive
	default:
		return patienceWithBlocked
	}
}

func leftovers() []stack {
	return slices.DeleteFunc(allStacks(), func(s stack) bool { return earlier[s.id()] || s.isTest() })
}
