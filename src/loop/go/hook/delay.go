package hook

import (
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
)

// A long delay looks this often whether its run is over, so that it does not reach into the next.
const nap = 2 * time.Millisecond

var (
	started  = time.Now()
	current  *run
	sleepers int
	locked   uint32
)

// At is called at every site. The count of a site without a delay may lose a pass to another goroutine.
//
//go:norace
func At(site int) {
	if site >= len(passes) {
		return
	}
	if watched[site] {
		passWatched(site)
		return
	}
	passes[site]++
	if tracing {
		trace(site)
	}
}

//go:norace
func passWatched(site int) {
	lock()
	r := current
	passes[site]++
	pass := passes[site]
	index := r.delayFor(site, pass)
	if index < 0 {
		if pass == setupPasses[site]+1 {
			reportReached(r, site, pass)
		}
		unlock()
		return
	}
	d := &r.delays[index]
	length := d.length
	if left := r.budget - r.spent; length > left {
		length = left
	}
	// Reserved now, so that goroutines that are late at once cannot each spend the whole budget.
	r.spent += length
	d.delayed++
	sleepers++
	if d.delayed&(d.delayed-1) == 0 {
		reportDelay(r, index, pass, d.delayed)
	}
	unlock()

	took := stall(r, length)

	lock()
	r.spent += took - length
	sleepers--
	if took-length > 10*nap {
		reportSpent(r, r.spent)
	}
	unlock()
}

//go:norace
func (r *run) delayFor(site int, pass uint32) int {
	if r.over || r.spent >= r.budget {
		return -1
	}
	for index := range r.delays {
		if d := &r.delays[index]; d.site == site && (d.pass == pass || d.pass == 0) {
			return index
		}
	}
	return -1
}

// stall returns how long it really took.
//
//go:norace
func stall(r *run, length time.Duration) time.Duration {
	from := sinceStart()
	if from < 0 || from > 365*24*time.Hour {
		return stallInBubble(r, length)
	}
	if length == 0 {
		runtime.Gosched()
	}
	for left := length; left > 0 && !r.over; left = length - (sinceStart() - from) {
		if left > 2*nap {
			left = nap
		}
		time.Sleep(left)
	}
	return sinceStart() - from
}

// In a testing/synctest bubble the clock is fake, and a sleeping goroutine counts as idle: a sleep would
// fail correct tests. Staying runnable for a while is a schedule that the bubble really allows.
//
//go:norace
func stallInBubble(r *run, length time.Duration) (took time.Duration) {
	for from := wallClock(); ; {
		runtime.Gosched()
		if took = wallClock() - from; took >= length || r.over {
			return took
		}
	}
}

func sinceStart() time.Duration { return time.Since(started) }

func wallClock() time.Duration {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // fails only for a bad address
	return time.Duration(now.Nano())
}

// lock is a mutex that the race detector does not see.
//
//go:norace
func lock() {
	raceDisable()
	for !atomic.CompareAndSwapUint32(&locked, 0, 1) {
		runtime.Gosched()
	}
}

//go:norace
func unlock() {
	atomic.StoreUint32(&locked, 0)
	raceEnable()
}
