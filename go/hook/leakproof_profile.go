//go:build go1.27

package hook

import (
	"io"
	"runtime/pprof"
)

const provesLeaks = true

// markLeaked has the garbage collector find the goroutines that wait on something which no other can reach.
// Dumps then show them as "(leaked)".
func markLeaked() {
	// The profile's lock would order this goroutine and the last that looked.
	raceDisable()
	defer raceEnable()
	if profile := pprof.Lookup("goroutineleak"); profile != nil {
		_ = profile.WriteTo(io.Discard, 0) // Discard takes all
	}
}
