//go:build ignore

package flakelenspatch

import "time"

// forceDelay makes a goroutine late.
func forceDelay(c choice) {
	on(c.at, func(int) any {
		time.Sleep(max(c.limit, time.Microsecond))
		return nil
	})
}
