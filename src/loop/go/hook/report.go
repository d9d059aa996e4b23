package hook

import (
	"os"
	"runtime"
	"strconv"
	"time"
)

// Each line is written at once, since the process may crash at any moment. All are written under the lock.
//
//	setup   (SITE PASSES)...
//	begin   RUN OUTPUT-OFFSET
//	reached RUN SITE PASSES
//	delay   RUN DELAY PASSES DELAYED (tab FUNCTION tab FILE tab LINE)...
//	spent   RUN SPENT
//	end     RUN TOOK SPENT FAILED DELAYED... (SITE PASSES)...
//	trace   (SITE PASS TIME IN-TEST)...
//	busy    PROCESSOR-TIME    of the first run, where it is traced
//	timeout RUN

var (
	report     *os.File // kept, since its finalizer would close the descriptor
	reportFile uintptr
	output     = os.Stdout
	stopPath   string
)

func openReport(path string) {
	var err error
	report, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0600)
	must(err)
	reportFile = report.Fd()
}

// outputSize is where the next run's output begins: standard output and error are one file.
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

type line []byte

func newLine(kind string, r *run) line {
	return append(make(line, 0, 128), kind...).number(int64(r.index))
}

func (l line) number(value int64) line { return strconv.AppendInt(append(l, ' '), value, 10) }

func (l line) time(value time.Duration) line { return l.number(int64(value / time.Microsecond)) }

func (l line) truth(value bool) line {
	if value {
		return l.number(1)
	}
	return l.number(0)
}

func (l line) write() { writeTo(reportFile, append(l, '\n')) }

//go:norace
func reportSetup() {
	l := line("setup")
	for site, count := range setupPasses {
		if count > 0 {
			l = l.number(int64(site)).number(int64(count))
		}
	}
	l.write()
}

func reportBegin(r *run, offset int64) { newLine("begin", r).number(offset).write() }

func reportReached(r *run, site int, pass uint32) {
	newLine("reached", r).number(int64(site)).number(int64(pass)).write()
}

func reportSpent(r *run, spent time.Duration) { newLine("spent", r).time(spent).write() }

func reportTimeout(r *run) { newLine("timeout", r).write() }

func reportDelay(r *run, index int, pass, delayed uint32) {
	l := newLine("delay", r).number(int64(index)).number(int64(pass)).number(int64(delayed))
	if delayed == 1 {
		var callers [32]uintptr
		// Above the site lie runtime.Callers, this function, passWatched and At.
		frames := runtime.CallersFrames(callers[:runtime.Callers(4, callers[:])])
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			l = append(l, "\t"+frame.Function+"\t"+frame.File+"\t"+strconv.Itoa(frame.Line)...)
		}
	}
	l.write()
}

//go:norace
func reportEnd(r *run) {
	l := newLine("end", r).time(sinceStart() - r.began).time(r.spent).truth(r.failed)
	for index := range r.delays {
		l = l.number(int64(r.delays[index].delayed))
	}
	for site, count := range passes {
		if count > 0 && (r.reportAll || watched[site] || !known[site]) {
			l = l.number(int64(site)).number(int64(count))
		}
	}
	l.write()
}
