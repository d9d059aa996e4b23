//go:build !windows
// +build !windows

package hook

import "syscall"

// writeTo avoids os.File, whose own lock the race detector would have to see.
func writeTo(file uintptr, bytes []byte) {
	_, err := syscall.Write(int(file), bytes)
	must(err)
}
