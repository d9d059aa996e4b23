//go:build go1.21

package hook

import (
	"syscall"
	"time"
)

func writeTo(file uintptr, bytes []byte) {
	_, err := syscall.Write(syscall.Handle(file), bytes)
	must(err)
}

func processorTime() time.Duration {
	process, err := syscall.GetCurrentProcess()
	must(err)
	var created, exited, kernel, user syscall.Filetime
	must(syscall.GetProcessTimes(process, &created, &exited, &kernel, &user))
	ticks := func(t syscall.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(100 * (ticks(kernel) + ticks(user)))
}
