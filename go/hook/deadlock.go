//go:build go1.21

package hook

import (
	"slices"
	"time"
)

const (
	firstDeadlockLook   = 40 * time.Millisecond
	longestBetweenLooks = time.Second
	// Looking stops the world and may collect garbage, so it gets one part in this many of the time at most.
	deadlockLookShare = 20
)

// A deadlockWatch looks, ever less often, for a test that the runtime proves can never go on.
type deadlockWatch struct {
	since time.Duration
	next  time.Duration
}

// found takes the time at which the latest test began.
//
//go:norace
func (w *deadlockWatch) found(began time.Duration) bool {
	if began != w.since {
		w.since, w.next = began, began+firstDeadlockLook
	}
	at := now()
	if !provesLeaks || at < w.next || stalling > 0 {
		return false
	}
	if slices.ContainsFunc(allStacks(), isBlockedTest) {
		markLeaked()
		if slices.ContainsFunc(allStacks(), isDeadlockedTest) {
			return true
		}
	}
	w.next = now() + max(min(at-began, longestBetweenLooks), deadlockLookShare*(now()-at))
	return false
}

func isBlockedTest(s stack) bool {
	return (s.isTest() || s.isSpec()) && s.waitsForOthers() && !s.isInTesting()
}

func isDeadlockedTest(s stack) bool { return isBlockedTest(s) && s.isLeaked() }
