//go:build go1.21

// Package hook forces the choices that a plan file lists, and reports what each run of a test met. It exists only in
// a build's overlay, inside the user's module, so each file states the language version that it needs.
//
// It must not order goroutines in the race detector's eyes, which would hide races. So what goroutines share is
// touched only in //go:norace functions, and without closures, append, copy or maps, which report to the detector
// all the same.
package hook

import (
	"errors"
	"math"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"
)

// src/loop/exec/hookProtocol.ts has the same three.
const (
	protocolVersion = 2
	planVariable    = "FLAKELENS_PLAN"
	hookFailed      = 113
)

// forever stands for no limit. A few can be added without overflow.
const forever = time.Duration(math.MaxInt64 / 8)

var (
	plannedRuns []string // each is parsed when its turn comes, since a process may end after the first
	runLimit    time.Duration
	timeSlice   time.Duration
	debugging   bool
)

// Each line of a plan is a word and a URL query. Times are in microseconds, and -1 is no limit.
//
//	process version=2&limit=5000000&slice=-1
//	run budget=100000&trace=light
//	choice kind=hold&micros=20000&site=71&pass=1
//	point site=94&pass=2
func init() {
	path := os.Getenv(planVariable)
	if path == "" {
		return
	}
	// A test that starts its own binary as a helper process must not hand the plan on.
	must(os.Unsetenv(planVariable))
	text, err := os.ReadFile(path)
	must(err)
	parts := strings.Split(string(text), "\nrun ")
	process := parseFields(strings.TrimPrefix(parts[0], "process "))
	if process.number("version") != protocolVersion || len(parts) < 2 {
		must(errors.New("the plan is not of version " + strconv.Itoa(protocolVersion)))
	}
	plannedRuns = parts[1:]
	runLimit, timeSlice, debugging = process.duration("limit"), process.duration("slice"), process.isSet("debugging")

	openReport(path)
	alarm = time.AfterFunc(time.Hour, timeOut)
	alarm.Stop()
	enter(parseRun(0))
	startWatching(path)
}

//go:norace
func parseRun(index int) *run {
	lines := strings.Split(plannedRuns[index], "\n")
	own := parseFields(lines[0])
	r := &run{index: index, budget: own.duration("budget"), oneIn: 1, skipped: true}
	r.traced, r.detailed = own.text("trace") != "", own.text("trace") == "detailed"
	r.countsPasses = r.traced || own.isSet("countPasses")
	for _, line := range lines[1:] {
		word, query, _ := strings.Cut(line, " ")
		f := parseFields(query)
		if word == "choice" {
			parseKind := kinds[f.text("kind")]
			if parseKind == nil {
				must(errors.New("no kind of choice is called " + f.text("kind")))
			}
			r.choices = append(r.choices, &choice{run: r, index: len(r.choices), limit: f.duration("micros"), kind: parseKind(f)})
		}
		c := r.choices[len(r.choices)-1]
		p := &point{choice: c, key: uint64(f.number("site")), pass: uint32(f.number("pass")), stack: uint64(f.number("stack"))}
		if f.text("since") != "" {
			p.since = r.choices[f.number("since")]
		}
		c.points = append(c.points, p)
	}
	return r
}

type fields url.Values

func parseFields(query string) fields {
	values, err := url.ParseQuery(query)
	must(err)
	return fields(values)
}

func (f fields) text(name string) string { return url.Values(f).Get(name) }

func (f fields) isSet(name string) bool { return f.text(name) == "true" }

// number is 0 for a field that is absent.
func (f fields) number(name string) int64 {
	if f.text(name) == "" {
		return 0
	}
	value, err := strconv.ParseInt(f.text(name), 10, 64)
	must(err)
	return value
}

func (f fields) duration(name string) time.Duration {
	if micros := f.number(name); micros >= 0 {
		return time.Duration(micros) * time.Microsecond
	}
	return forever
}

func must(err error) {
	if err != nil {
		os.Stderr.WriteString("flakelens hook: " + err.Error() + "\n")
		os.Exit(hookFailed)
	}
}
