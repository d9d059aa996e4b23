//go:build go1.21

package hook

import (
	"os"
	"strconv"
	"time"
	_ "unsafe" // for go:linkname
)

// src/loop/exec/watchProtocol.ts is the other side.
const watchVariable = "FLAKELENS_WATCH"

const (
	watchTick = 10 * time.Millisecond
	// The loop's time may be up at any moment, and it says so with a file.
	expiryInterval = 100 * time.Millisecond
)

var (
	watchPath    string
	looksAtLeaks bool
	// When a test last began, or the last running one ended.
	lastTurn time.Duration
)

// startWatching takes a URL query: leaks=true&outside=5000000&lasting=ORIGIN.
func startWatching(planPath string) {
	query := os.Getenv(watchVariable)
	if query == "" {
		return
	}
	must(os.Unsetenv(watchVariable))
	request := parseFields(query)
	watchPath, looksAtLeaks, outsideLimit = planPath, request.isSet("leaks"), request.duration("outside")
	for _, origin := range request["lasting"] {
		lasting[origin] = true
	}
	go watch()
}

// outsideLimit is how long init and TestMain may take.
var outsideLimit time.Duration

// watch ends a process that is deadlocked, or whose time is up. The runtime takes a goroutine whose function has
// its prefix for one of its own, so neither NumGoroutine nor a test's leak check sees this one.
//
//go:linkname watch runtime.flakelensWatch
//go:norace
//go:noinline
func watch() {
	var deadlocks deadlockWatch
	for looked := now(); ; {
		time.Sleep(watchTick)
		if paused > 0 {
			continue
		}
		if running > 0 && deadlocks.found(lastTurn) {
			endStuckRun("deadlock", now()-lastTurn)
		}
		if running == 0 && now()-lastTurn > outsideLimit {
			endStuckRun("hang", outsideLimit)
		}
		if now()-looked > expiryInterval {
			looked = now()
			// After the last test, TestMain may clean up.
			if (running > 0 || leader < 0) && exists(watchPath+".expire") {
				endStuckRun("hang", now()-lastTurn)
			}
		}
	}
}

//go:norace
func exists(path string) bool {
	raceDisable()
	_, err := os.Stat(path)
	raceEnable()
	return err == nil
}

// reportGoroutines appends "KIND RUN TEST", the run's uses of locks, the dump and a zero byte to PLAN.watch.
//
//go:norace
func reportGoroutines(kind string, r *run, test, dump string) {
	if watchPath == "" {
		return
	}
	entry := kind + " " + strconv.Itoa(r.index) + " " + test + "\n" + describeLockUses(r) + "\n" + dump + "\x00"
	raceDisable()
	defer raceEnable()
	file, err := os.OpenFile(watchPath+".watch", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(err)
	writeTo(file.Fd(), []byte(entry))
	must(file.Close())
}
