//go:build go1.21

package hook

import "runtime"

// A stop hands a goroutine to the debugger. It works only in a debug build, which calls AtStop.
type stop struct{}

func parseStop(fields) kind { return stop{} }

//go:norace
func (stop) arrive(p *point, v *visit) {
	p.choice.tookEffect()
	v.stops = debugging
}

// AtStop takes the place of At. The site calls what it gives, so that Delve stops on the user's line and not in here.
//
//go:norace
func AtStop(key uint64) func() {
	v := arriveAt(key)
	v.leave(nil)
	if v.stops {
		return runtime.Breakpoint
	}
	return func() {}
}
