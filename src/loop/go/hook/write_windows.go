package hook

import "syscall"

func writeTo(file uintptr, bytes []byte) {
	_, err := syscall.Write(syscall.Handle(file), bytes)
	must(err)
}
