//go:build go1.21

package hook

import (
	"os"
	"time"
)

// The report is a JSON object on each line. src/loop/exec/hookProtocol.ts lists their fields.

var (
	report     *os.File // kept, since its finalizer would close the descriptor
	reportFile uintptr
	output     = os.Stdout
	stopPath   string
)

func openReport(planPath string) {
	var err error
	report, err = os.OpenFile(planPath+".report", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(err)
	reportFile, stopPath = report.Fd(), planPath+".stop"
}

// outputSize is how much the process has printed: standard output and error are one file.
//
//go:norace
func outputSize() int64 {
	raceDisable()
	info, err := output.Stat()
	raceEnable()
	if err != nil {
		return 0
	}
	return info.Size()
}

// askedToStop lets the loop end a process between runs, where a kill would skip the test's clean-up.
//
//go:norace
func askedToStop() bool {
	raceDisable()
	_, err := os.Stat(stopPath)
	raceEnable()
	return err == nil
}

//go:norace
func reportSetup(r *run) {
	l := newRecord("setup", r).name("passes").open('[')
	for s := allSites; s != nil; s = s.next {
		if s.setupPasses > 0 {
			l = l.pair(s.key, s.setupPasses)
		}
	}
	l.close(']').write()
}

//go:norace
func reportBegin(r *run) {
	epoch := time.Now().Add(r.began - now()).UnixMicro()
	newRecord("begin", r).number("output", r.outputOffset).duration("micros", r.began).number("epoch", epoch).write()
}

//go:norace
func reportEffect(c *choice, withStack, atEnd bool) {
	l := newRecord("effect", c.run).number("choice", int64(c.index)).number("passes", int64(c.points[0].site.passes))
	l = l.number("times", int64(c.times)).number("timedOut", int64(c.timedOut)).duration("micros", c.stalls.total())
	l = l.truth("outlastedTest", atEnd && c.stalls.active > 0)
	if withStack {
		l = l.callers("stack")
	}
	l.write()
}

//go:norace
func reportEffects(r *run, atEnd bool) {
	for _, c := range r.choices {
		if c.times > 0 || c.stalls.total() > 0 {
			reportEffect(c, false, atEnd)
		}
	}
}

//go:norace
func reportEnd(r *run) {
	l := newRecord("end", r).duration("micros", now()-r.began).truth("failed", r.failed).truth("skipped", r.skipped)
	if r.countsPasses {
		l = l.duration("busy", processorTime()-r.busyBefore)
	}
	l = l.name("passes").open('[')
	for s := allSites; s != nil; s = s.next {
		if s.passes > 0 && (r.countsPasses || r.index == 0 || s.points != nil || !s.reported) {
			l, s.reported = l.pair(s.key, s.passes), true
		}
	}
	reportEffects(r, true)
	l.close(']').write()
}
