//go:build go1.21

package hook

import (
	"runtime"
	"strings"
)

const maxDumpBytes = 64 << 20

// A stack is one goroutine's part of a dump:
//
//	goroutine 7 [chan receive (leaked)]:
//	example.com/pool.(*Pool).Wait(0xc000010000)
//		/src/pool/pool.go:12 +0x1d
//	created by example.com/pool.New in goroutine 6
//		/src/pool/pool.go:8 +0x74
type stack string

func dumpGoroutines() string {
	for size := 64 << 10; ; size *= 4 {
		buffer := make([]byte, size)
		if length := runtime.Stack(buffer, true); length < size || size >= maxDumpBytes {
			return string(buffer[:length])
		}
	}
}

func allStacks() (stacks []stack) {
	for _, text := range strings.Split(strings.TrimSpace(dumpGoroutines()), "\n\n") {
		stacks = append(stacks, stack(text))
	}
	return stacks
}

func (s stack) id() string {
	id, _, _ := strings.Cut(strings.TrimPrefix(string(s), "goroutine "), " ")
	return id
}

func (s stack) state() string {
	_, rest, _ := strings.Cut(string(s), "[")
	state, _, _ := strings.Cut(rest, "]")
	return state
}

// origin is the place of the go statement.
func (s stack) origin() string { return string(s[strings.LastIndexByte(string(s), '\n')+1:]) }

func (s stack) isLeaked() bool { return strings.Contains(s.state(), "(leaked)") }

// waitsForOthers is true of a wait on a channel or a lock, the only kind that can be proven endless.
func (s stack) waitsForOthers() bool {
	return hasAnyPrefix(s.state(), "chan ", "select", "sync.", "semacquire")
}

// goesOnAlone is true of a goroutine that needs no other to go on.
func (s stack) goesOnAlone() bool {
	return !s.waitsForOthers() && !strings.HasPrefix(s.state(), "IO wait")
}

func (s stack) isTest() bool {
	return strings.Contains(string(s), "\ntesting.tRunner(") || strings.Contains(string(s), "\ntesting.runExample(")
}

// isSpec is true of the goroutine in which Ginkgo runs a spec's body or set-up.
func (s stack) isSpec() bool {
	return strings.Contains(string(s), "\ncreated by github.com/onsi/ginkgo/v2/internal.(*Suite).runNode")
}

// isInTesting is true of a test that only waits for its subtests, or for its turn.
func (s stack) isInTesting() bool {
	_, frames, _ := strings.Cut(string(s), "\n")
	return strings.HasPrefix(frames, "testing.")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
