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
const afterglow = 10 * time.Millisecond

// T is the part of *testing.T that the hook uses. Importing testing would add its flags to every program.
type T interface {
	Name() string
	Cleanup(func())
	Failed() bool
	SkipNow()
}

type test struct {
	t        T
	name     string
	done     bool
	previous *test
}

var (
	leader         = -1 // the test that begins each run
	latest         *test
	running        int
	alarm          *time.Timer
	count          flag.Value
	sliceBegan     time.Duration
	baseGoroutines int
	lastGoroutines int
)

// Begin is called first in each top-level test. Under -test.count, it moves on to the next run of the plan.
// The name alone would not do: a package and its external tests may each have a test of one name.
//
//go:norace
func Begin(t T, name string, id int) {
	// Another test may call this one as a helper or a subtest.
	if len(runs) == 0 || t.Name() != name || isRunning(t) {
		return
	}
	if leader < 0 {
		leader = id
		beginFirstRun()
	} else if id == leader && current.index+1 < len(runs) {
		beginNextRun()
	} else if id == leader {
		linger()
	}
	if current.over {
		t.SkipNow()
	}
	lock()
	latest = &test{t: t, name: name, previous: latest}
	this := latest
	running++
	unlock()
	alarm.Reset(runLimit + current.budget)
	t.Cleanup(this.end)
}

//go:norace
func isRunning(t T) bool { return latest != nil && latest.t == t }

//go:norace
func beginFirstRun() {
	if found := flag.Lookup("test.count"); found != nil {
		count = found.Value
	}
	baseGoroutines = runtime.NumGoroutine()
	lastGoroutines = baseGoroutines
	lock()
	for site := range passes {
		setupPasses[site] = passes[site]
	}
	reportSetup()
	sliceBegan = sinceStart()
	current.began = sliceBegan
	reportBegin(current, 0)
	startTrace()
	unlock()
}

//go:norace
func beginNextRun() {
	current.over = true
	for sleepers > 0 {
		time.Sleep(nap / 4)
	}
	// Goroutines of the last run that are on their way out would take passes from the next.
	for tries := 0; tries < 50 && runtime.NumGoroutine() > lastGoroutines; tries++ {
		runtime.Gosched()
	}
	lastGoroutines = runtime.NumGoroutine()
	offset := outputSize()
	lock()
	latest, tracing = nil, false
	enter(&runs[current.index+1])
	reportBegin(current, offset)
	unlock()
}

// linger spends the round that follows the plan's last run. It lets late goroutines wake and act.
//
//go:norace
func linger() {
	for sleepers > 0 {
		time.Sleep(nap / 4)
	}
	time.Sleep(afterglow)
	current.over = true
}

// enter numbers the passes of every run as a fresh process would: after those of init and TestMain.
//
//go:norace
func enter(r *run) {
	for site := range passes {
		passes[site] = setupPasses[site]
		watched[site] = false
	}
	for index := range r.delays {
		watched[r.delays[index].site] = true
	}
	r.began = sinceStart()
	current = r
}

//go:norace
func (this *test) end() {
	failed := this.t.Failed()
	spent := sinceStart()-sliceBegan > timeSlice ||
		runtime.NumGoroutine() > baseGoroutines+maxLeakedGoroutines ||
		outputSize() > maxOutputBytes ||
		askedToStop()
	lock()
	this.done = true
	running--
	current.failed = current.failed || failed
	idle := running == 0
	if idle {
		reportEnd(current)
		if tracing {
			reportTrace()
		}
	}
	lastRun := idle && count != nil && (current.failed || spent)
	unlock()
	if idle {
		alarm.Stop()
	}
	if lastRun {
		// The testing package reads this flag before each round. Unlike an exit, it lets TestMain clean up.
		must(count.Set("1"))
	}
}

// timeOut ends a run that hangs, in the words of the testing package's own alarm.
//
//go:norace
func timeOut() {
	lock()
	reportTimeout(current)
	took := (sinceStart() - current.began).Round(time.Second).String()
	message := "test timed out after " + runLimit.Round(time.Millisecond).String() + "\nrunning tests:"
	for each := latest; each != nil; each = each.previous {
		if !each.done {
			message += "\n\t" + each.name + " (" + took + ")"
		}
	}
	unlock()
	debug.SetTraceback("all")
	panic(message)
}
