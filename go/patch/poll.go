//go:build ignore

package flakelenspatch

// forcePoll makes a change, from one further point to another, happen in the middle of a round of polling.
func forcePoll(c choice) {
	var changeIsDue, pollerIsHeld, changed flag
	on(c.others[0], func(pass int) any {
		changeIsDue.raise(pass)
		pollerIsHeld.await(c.limit)
		return nil
	})
	if c.settings["open"] != "true" {
		on(c.others[1], changed.raise)
	}
	on(c.at, func(pass int) any {
		if changeIsDue.isUp() && !pollerIsHeld.isUp() && pass%c.number("period") == c.number("phase") {
			pollerIsHeld.raise(pass)
			changed.await(c.limit)
		}
		return nil
	})
}
