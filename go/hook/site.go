//go:build go1.21

package hook

import (
	"runtime"
	"sync/atomic"
	"time"
)

// A site is made at its first pass, so the hook needs no list of them.
type site struct {
	key        uint64
	sameBucket *site
	next       *site // in the list of all

	passes      uint32
	setupPasses uint32
	points      *point // those of the current run
	reported    bool

	// For light traces.
	changesSeen uint32
	tracedUntil uint32
}

var (
	buckets  [1 << 14]*site
	allSites *site
	locked   uint32
	paused   int
)

// mostMatched is how many points one pass can serve.
const mostMatched = 32

// A visit is one pass of a site in a run that watches it. It is empty for any other pass.
type visit struct {
	run       *run
	site      *site
	pass      uint32
	stack     uint64
	traced    bool
	goroutine uint64
	stalled   time.Duration
	choice    *choice // decides the site's value
	stops     bool    // for the debugger
	remembers *repeat // wants to know the site's value
}

// At is called at every site that has no value.
//
//go:norace
func At(key uint64) {
	if s := watched(key); s != nil {
		v := s.visit()
		v.leave(nil)
	}
}

// Then opens a window after a value has been computed, inside a statement.
func Then[T any](key uint64, value T) T {
	At(key)
	return value
}

// Unobserved calls testing.AllocsPerRun, which would count what a trace allocates.
//
//go:norace
func Unobserved(measure func(int, func()) float64, runs int, f func()) float64 {
	paused++
	defer resume()
	return measure(runs, f)
}

//go:norace
func resume() { paused-- }

// watched only counts the pass, and gives nil, where nothing is forced or traced. Such a count takes no lock, and
// may lose a pass to another goroutine.
//
//go:norace
func watched(key uint64) *site {
	r := current
	if r == nil || paused > 0 {
		return nil
	}
	s := findSite(key)
	if s == nil {
		lock()
		s = siteOf(key)
		unlock()
	}
	if s.points == nil && !r.wantsNextPass(s) {
		s.passes++
		return nil
	}
	return s
}

// arriveAt begins a pass of a site that has a value. The caller ends it with leave.
//
//go:norace
func arriveAt(key uint64) visit {
	if s := watched(key); s != nil {
		return s.visit()
	}
	return visit{}
}

//go:norace
func (s *site) visit() visit {
	r := current
	v := visit{run: r, site: s}
	if r.detailed && (!r.truncated || s.points != nil) || r.matchesStacks {
		v.stack = callersID(r)
	}

	var matched [mostMatched]*point
	count := 0
	lock()
	v.traced = r.wantsNextPass(s)
	s.passes++
	v.pass = s.passes
	for p := s.points; p != nil && count < len(matched) && p.choice.run == r && !r.over; p = p.next {
		if p.matches(&v) {
			p.reached, matched[count] = true, p
			count++
			if p.isOwnSite() && p.choice.times == 0 && r.renewTrace() {
				v.traced = true
			}
		}
	}
	if s.points != nil && v.pass == s.setupPasses+1 {
		newRecord("reached", r).key(s).number("pass", int64(v.pass)).write()
	}
	v.traced = v.traced && r.countEvent(s)
	unlock()

	for _, p := range matched[:count] {
		// Through an interface v would escape, and cost an allocation at every pass.
		shared := v
		p.choice.kind.arrive(p, &shared)
		v = shared
	}
	return v
}

func bucketOf(key uint64) **site { return &buckets[key*0x9e3779b97f4a7c15>>50] }

//go:norace
func findSite(key uint64) *site {
	s := *bucketOf(key)
	for s != nil && s.key != key {
		s = s.sameBucket
	}
	return s
}

// siteOf needs the lock.
//
//go:norace
func siteOf(key uint64) *site {
	s := findSite(key)
	if s == nil {
		bucket := bucketOf(key)
		s = &site{key: key, sameBucket: *bucket, next: allSites}
		*bucket, allSites = s, s
	}
	return s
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
