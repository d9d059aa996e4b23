//go:build go1.26 && !go1.27

// Package hook is here only for the one file that takes the place of its namesake under Go 1.26.
package hook

import _ "unsafe" // for go:linkname

const provesLeaks = true

// markLeaked has the garbage collector find the goroutines that wait on something which no other can reach.
// Dumps then show them as "(leaked)".
//
// Go 1.26 always has this in its runtime, but offers it only under GOEXPERIMENT=goroutineleakprofile, which would
// recompile every package. Reaching it by name needs the linker's -checklinkname=0.
//
//go:linkname markLeaked runtime/pprof.runtime_goroutineLeakGC
func markLeaked()
