package hook

import (
	"runtime"
	"time"
)

// The later passes of a busy site are left out: their numbers differ from run to run.
const (
	maxTracedPasses = 48
	maxEvents       = 50000
)

type event struct {
	site   int
	pass   uint32
	at     time.Duration
	inTest bool
}

var (
	events     []event // empty unless the first run is to be traced
	tracing    bool
	eventCount int
	testRoot   uintptr
	busyBefore time.Duration
)

//go:norace
func startTrace() {
	testRoot = goroutineRoot()
	tracing = len(events) > 0
	busyBefore = processorTime()
}

// Two goroutines may take one slot, which loses an event and does no other harm.
//
//go:norace
func trace(site int) {
	slot, pass := eventCount, passes[site]
	if slot < len(events) && pass-setupPasses[site] <= maxTracedPasses {
		eventCount = slot + 1
		events[slot] = event{site, pass, sinceStart() - sliceBegan, goroutineRoot() == testRoot}
	}
}

// goroutineRoot is equal for all goroutines that run tests and subtests. It is the caller below runtime.goexit.
func goroutineRoot() uintptr {
	var callers [128]uintptr
	return callers[runtime.Callers(0, callers[:])-2]
}

//go:norace
func reportTrace() {
	line("busy").time(processorTime() - busyBefore).write()
	l := line("trace")
	for slot := 0; slot < eventCount; slot++ {
		e := events[slot]
		l = l.number(int64(e.site)).number(int64(e.pass)).time(e.at).truth(e.inTest)
	}
	l.write()
}
