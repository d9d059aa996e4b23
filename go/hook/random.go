//go:build go1.21

package hook

// A draw replaces a random number. The real one is still drawn, so the source goes on as it would have.
type draw struct {
	// "low" or "high": within one part in oneIn of that end. "exact": value.
	how   string
	oneIn uint64
	value uint64
}

func parseRandom(f fields) kind {
	return &draw{f.text("draw"), uint64(max(1, f.number("oneIn"))), uint64(f.number("value"))}
}

//go:norace
func (*draw) arrive(p *point, v *visit) { v.choice = p.choice }

// A repeat makes a draw give what the draw at its second point gave.
type repeat struct{ count, value uint64 }

func parseRepeat(fields) kind { return &repeat{} }

//go:norace
func (k *repeat) arrive(p *point, v *visit) {
	if p.isOwnSite() {
		v.choice = p.choice
	} else {
		v.remembers = k
	}
}

// drawFrom gives the number to use in place of value, which was drawn from 0 to count-1.
//
//go:norace
func drawFrom(key uint64, source Source, form string, count, value uint64) uint64 {
	v := arriveAt(key)
	if v.run == nil {
		return value
	}
	seeding := seedingOf(source)
	if !seeding.isRandom || count < 2 {
		v.leave(nil)
		return value
	}
	if v.choice != nil {
		value = v.choice.forceDraw(count, value)
	}
	if v.remembers != nil {
		*v.remembers = repeat{count, value}
	}
	if v.traced {
		taken := object().text("form", form).unsigned("count", count).unsigned("value", value)
		v.leave(taken.number("seeding", seeding.serial).number("seed", seeding.seed&(1<<52-1)))
	}
	return value
}

//go:norace
func (c *choice) forceDraw(count, natural uint64) uint64 {
	value, oneIn, possible := natural, count, true
	switch k := c.kind.(type) {
	case *repeat:
		value, possible = k.value, k.count == count
	case *draw:
		width := max(1, count/k.oneIn)
		switch k.how {
		case "low":
			value, oneIn = natural%width, count/width
		case "high":
			value, oneIn = count-1-natural%width, count/width
		default:
			value, possible = k.value, k.value < count
		}
	}
	lock()
	if possible = possible && oneIn <= rarest/c.run.oneIn; possible {
		c.run.oneIn *= oneIn
	}
	unlock()
	if !possible {
		return natural
	}
	c.tookEffect()
	return value
}
