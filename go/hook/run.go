//go:build go1.21

package hook

import (
	"flag"
	"runtime"
	"runtime/debug"
	"time"
)

// Beyond these, a process has leaked or printed enough, and the next run gets a new one.
const (
	maxLeakedGoroutines = 500
	maxOutputBytes      = 4 << 20
)

// How long a goroutine that has woken gets to act before a lingering process ends.
const timeToAct = 10 * time.Millisecond

// A run is one execution of the selected tests.
type run struct {
	index         int
	budget        time.Duration
	choices       []*choice
	matchesStacks bool
	countsPasses  bool
	traced        bool
	detailed      bool

	began        time.Duration
	busyBefore   time.Duration
	outputOffset int64
	stalls       stallTime
	failed       bool
	skipped      bool
	ended        bool // no test is running, though another may follow
	over         bool // nothing more is forced

	// For the watcher.
	lockUses     int
	lastLockUse  *lockUse
	hadLeftovers bool
	leaked       bool

	// For its trace.
	events     int
	traceCost  time.Duration
	truncated  bool
	renewals   int
	changes    uint32
	goroutines idSet
	stacks     idSet

	oneIn uint64 // how rare its forced draws are together
}

// T is the part of *testing.T and *testing.F that the hook uses. Importing testing would add its flags to every
// program.
type T interface {
	Name() string
	Cleanup(func())
	Failed() bool
	Skipped() bool
	SkipNow()
}

type test struct {
	t        T // nil for an Example
	name     string
	done     bool
	previous *test
}

var (
	current        *run
	leader         = -1 // the test that begins each run
	latest         *test
	running        int
	alarm          *time.Timer
	count          flag.Value
	sliceBegan     time.Duration
	filesLookedAt  time.Duration
	baseGoroutines int
	lastGoroutines int
)

// Begin is called first in each top-level test. Under -test.count, it moves on to the next run of the plan.
// The name alone would not do: a package and its external tests may each have a test of one name.
//
//go:norace
func Begin(t T, name string, id int) {
	// Another test may call this one as a helper or a subtest.
	if current == nil || t.Name() != name || latest != nil && latest.t == t {
		return
	}
	if leader < 0 {
		beginFirstRun(id)
	} else if id == leader && current.index+1 < len(plannedRuns) {
		beginNextRun()
	} else if id == leader {
		linger()
	}
	if current.over {
		t.SkipNow()
	}
	t.Cleanup(beginTest(t, name).end)
}

// BeginExample is called first in each Example, which defers the result. Go runs an Example once in a process.
//
//go:norace
func BeginExample(name string, id int) (end func()) {
	if current == nil || current.over || running > 0 {
		return func() {}
	}
	if leader < 0 {
		beginFirstRun(id)
	}
	return beginTest(nil, name).end
}

//go:norace
func beginTest(t T, name string) *test {
	lock()
	this := &test{t: t, name: name, previous: latest}
	latest, lastTurn = this, now()
	if running++; running == 1 {
		current.ended = false
		reportBegin(current)
	}
	unlock()
	if runLimit < forever {
		alarm.Reset(runLimit + current.budget)
	}
	return this
}

//go:norace
func beginFirstRun(id int) {
	leader = id
	if found := flag.Lookup("test.count"); found != nil {
		count = found.Value
	}
	baseGoroutines = runtime.NumGoroutine()
	lastGoroutines = baseGoroutines
	noteEarlierGoroutines()
	sliceBegan = now()
	current.prepare()
	lock()
	for s := allSites; s != nil; s = s.next {
		s.setupPasses = s.passes
	}
	reportSetup(current)
	current.began = now()
	unlock()
}

//go:norace
func beginNextRun() {
	current.over = true
	waitForStalls()
	// Goroutines of the last run that are on their way out would take passes from the next.
	for tries := 0; tries < 50 && runtime.NumGoroutine() > lastGoroutines; tries++ {
		runtime.Gosched()
	}
	lastGoroutines = runtime.NumGoroutine()
	noteEarlierGoroutines()
	next := parseRun(current.index + 1)
	next.prepare()
	next.outputOffset = outputSize()
	enter(next)
}

//go:norace
func (r *run) prepare() {
	for _, c := range r.choices {
		if kind, ok := c.kind.(preparer); ok {
			kind.prepare(c)
		}
	}
	if r.countsPasses {
		r.busyBefore = processorTime()
	}
}

// linger spends the round that follows the plan's last run. It lets late goroutines wake and act.
//
//go:norace
func linger() {
	waitForStalls()
	time.Sleep(timeToAct)
	current.over = true
}

//go:norace
func waitForStalls() {
	for stalling > 0 {
		time.Sleep(2 * shortNap)
	}
}

// enter numbers the passes of every run as a fresh process would: after those of init and TestMain.
//
//go:norace
func enter(r *run) {
	lock()
	for s := allSites; s != nil; s = s.next {
		s.passes, s.points, s.changesSeen, s.tracedUntil = s.setupPasses, nil, 0, 0
	}
	for _, c := range r.choices {
		for _, p := range c.points {
			p.site = siteOf(p.key)
			last := &p.site.points
			for *last != nil {
				last = &(*last).next
			}
			*last = p
			r.matchesStacks = r.matchesStacks || p.stack != 0
		}
	}
	r.began = now()
	current, latest = r, nil
	unlock()
}

//go:norace
func (this *test) end() {
	failed, skipped := this.t != nil && this.t.Failed(), this.t != nil && this.t.Skipped()
	spent := now()-sliceBegan > timeSlice || runtime.NumGoroutine() > baseGoroutines+maxLeakedGoroutines || filesSayStop()
	lock()
	r := current
	this.done = true
	running--
	r.failed, r.skipped, r.ended = r.failed || failed, r.skipped && skipped, running == 0
	idle := r.ended
	if idle {
		reportEnd(r)
		lastTurn = now()
	}
	unlock()
	if !idle {
		return
	}
	alarm.Stop()
	r.leaked = r.leaked || !r.failed && checkLeaks(r, this.name)
	if count != nil && (r.failed || r.leaked || spent) {
		// The testing package reads this flag before each round. Unlike an exit, it lets TestMain clean up.
		must(count.Set("1"))
	}
}

// filesSayStop looks once a millisecond at most: its system calls take as long as a whole run of a small test.
//
//go:norace
func filesSayStop() bool {
	if now()-filesLookedAt < time.Millisecond {
		return false
	}
	filesLookedAt = now()
	return outputSize() > maxOutputBytes || askedToStop()
}

func timeOut() { endStuckRun("hang", runLimit) }

// endStuckRun ends a hang or a deadlock, in the words of the testing package's own alarm.
//
//go:norace
func endStuckRun(kind string, after time.Duration) {
	reportGoroutines(kind, current, "", dumpGoroutines())
	lock()
	reportEffects(current, false)
	newRecord("timeout", current).write()
	took := (now() - current.began).Round(time.Second).String()
	message := "test timed out after " + after.Round(time.Millisecond).String()
	if kind == "deadlock" {
		message += ", since it is deadlocked"
	}
	message += "\nrunning tests:"
	for each := latest; each != nil; each = each.previous {
		if !each.done {
			message += "\n\t" + each.name + " (" + took + ")"
		}
	}
	unlock()
	debug.SetTraceback("all")
	panic(message)
}
