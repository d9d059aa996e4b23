//go:build go1.21 && !windows

package hook

import (
	"syscall"
	"time"
)

// writeTo avoids os.File, whose own lock the race detector would have to see.
func writeTo(file uintptr, bytes []byte) {
	_, err := syscall.Write(int(file), bytes)
	must(err)
}

// processorTime is what this process and its ended children have used so far.
func processorTime() (used time.Duration) {
	for _, who := range [...]int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		must(syscall.Getrusage(who, &usage))
		used += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return used
}
