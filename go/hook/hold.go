//go:build go1.21

package hook

// A hold keeps a goroutine at one point until a goroutine has arrived at a second.
type hold struct{}

func parseHold(fields) kind { return hold{} }

//go:norace
func (hold) arrive(p *point, v *visit) {
	c := p.choice
	if !p.isOwnSite() || c.run.budgetLeft() <= 0 {
		return
	}
	until := c.points[1]
	if until.reached {
		c.tookEffect()
		return
	}
	s := c.beginStall(v)
	c.tookEffect()
	s.holdUntil(until, v)
}

//go:norace
func (s *stall) holdUntil(until *point, v *visit) {
	released := s.napUntil(&until.reached)
	if released {
		// The other goroutine has only arrived. This lets it do what it came for.
		s.nap(2 * shortNap)
	}
	s.end(v, !released)
}
