//go:build go1.21

package hook

import "runtime"

// A delay makes a goroutine late. One of no length only yields the processor.
type delay struct{}

func parseDelay(fields) kind { return delay{} }

//go:norace
func (delay) arrive(p *point, v *visit) {
	c := p.choice
	if c.run.budgetLeft() <= 0 {
		return
	}
	c.tookEffect()
	s := c.beginStall(v)
	if c.limit == 0 {
		runtime.Gosched()
	}
	for s.nap(longNap) {
	}
	s.end(v, false)
}
