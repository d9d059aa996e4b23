//go:build ignore

package flakelenspatch

import "time"

// forceClock lets a second turn just before a reading. The process starts so that the wait for it is short.
func forceClock(c choice) {
	lead := time.Duration(c.number("leadMicros")) * time.Microsecond
	time.Sleep(untilNextSecond(time.Now().Add(lead + c.limit/2)))
	on(c.at, func(int) any {
		time.Sleep(untilNextSecond(time.Now()) + time.Millisecond)
		return nil
	})
}

func untilNextSecond(from time.Time) time.Duration {
	return time.Second - time.Duration(from.Nanosecond())
}
