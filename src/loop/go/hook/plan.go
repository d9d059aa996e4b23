// Package hook makes goroutines late, as a plan file tells it to. It exists only in a build's overlay, where it
// is compiled at the language version of the user's module, so it uses nothing newer than Go 1.14.
//
// It must not order goroutines in the race detector's eyes, which would hide races. So whatever changes after
// init is touched only in //go:norace functions, without append, copy or maps, whose runtime helpers report
// to the detector all the same.
package hook

import (
	"io/ioutil"
	"os"
	"strconv"
	"strings"
	"time"
)

const planVariable = "FLAKELENS_PLAN"

type delay struct {
	site    int
	pass    uint32 // 0 for every pass
	length  time.Duration
	delayed uint32
}

// A run is one execution of the selected tests.
type run struct {
	index     int
	reportAll bool
	budget    time.Duration
	delays    []delay

	began  time.Duration
	spent  time.Duration
	failed bool
	over   bool
}

var (
	runs      []run
	runLimit  time.Duration
	timeSlice time.Duration

	// By site.
	known       []bool
	watched     []bool
	passes      []uint32
	setupPasses []uint32
)

// The plan's lines are numbers, with times in microseconds:
//
//	SITES RUN-LIMIT TIME-SLICE TRACE
//	KNOWN-SITE...
//	REPORT-ALL BUDGET (SITE PASS LENGTH)...    one line for each run
func init() {
	path := os.Getenv(planVariable)
	if path == "" {
		return
	}
	// A test that starts its own binary as a helper process must not hand the plan on.
	must(os.Unsetenv(planVariable))
	text, err := ioutil.ReadFile(path)
	must(err)
	lines := strings.Split(string(text), "\n")

	header := numbers(lines[0])
	runLimit, timeSlice = micros(header[1]), micros(header[2])
	known, watched = make([]bool, header[0]), make([]bool, header[0])
	passes, setupPasses = make([]uint32, header[0]), make([]uint32, header[0])
	if header[3] == 1 {
		events = make([]event, maxEvents)
	}
	for _, site := range numbers(lines[1]) {
		known[site] = true
	}
	for index, line := range lines[2:] {
		runs = append(runs, parseRun(index, numbers(line)))
	}

	openReport(path + ".report")
	stopPath = path + ".stop"
	alarm = time.AfterFunc(time.Hour, timeOut)
	alarm.Stop()
	enter(&runs[0])
}

func parseRun(index int, fields []int64) run {
	r := run{index: index, reportAll: fields[0] == 1, budget: micros(fields[1])}
	for rest := fields[2:]; len(rest) > 0; rest = rest[3:] {
		r.delays = append(r.delays, delay{site: int(rest[0]), pass: uint32(rest[1]), length: micros(rest[2])})
	}
	return r
}

func numbers(line string) (values []int64) {
	for _, field := range strings.Fields(line) {
		value, err := strconv.ParseInt(field, 10, 64)
		must(err)
		values = append(values, value)
	}
	return values
}

func micros(count int64) time.Duration { return time.Duration(count) * time.Microsecond }

func must(err error) {
	if err != nil {
		os.Stderr.WriteString("flakelens hook: " + err.Error() + "\n")
		os.Exit(hookFailed)
	}
}

const hookFailed = 113
