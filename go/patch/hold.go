//go:build ignore

package flakelenspatch

// forceHold keeps a goroutine waiting until another has got to a second point.
func forceHold(c choice) {
	var reached flag
	on(c.others[0], reached.raise)
	on(c.at, func(int) any {
		if !reached.isUp() {
			reached.await(c.limit)
		}
		return nil
	})
}
