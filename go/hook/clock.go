//go:build go1.21

package hook

import "time"

// A turn lets a real second turn just before a reading of the clock. The test is started so that the reading is due
// half of the choice's limit before the turn, and the goroutine is late by the rest.
type turn struct {
	lead time.Duration // from the test's start to the reading
}

func parseClock(f fields) kind { return &turn{f.duration("leadMicros")} }

//go:norace
func (k *turn) prepare(c *choice) {
	time.Sleep(untilNextSecond(time.Now().Add(k.lead + min(c.limit, time.Second)/2)))
}

//go:norace
func (*turn) arrive(p *point, v *visit) {
	c, from := p.choice, time.Now()
	if !p.isOwnSite() || inBubble() || untilNextSecond(from) > min(c.limit, c.run.budgetLeft()) {
		return
	}
	c.tookEffect()
	s := c.beginStall(v)
	for time.Now().Unix() == from.Unix() && s.nap(longNap) {
	}
	s.end(v, time.Now().Unix() == from.Unix())
}

func untilNextSecond(from time.Time) time.Duration {
	return time.Second - time.Duration(from.Nanosecond())
}

// Clock is called just before each reading, as in Reading(Clock(key), time.Now()).
//
//go:norace
func Clock(key uint64) struct{} {
	if v := arriveAt(key); v.traced && inBubble() {
		v.leave(nil)
	} else if v.traced {
		v.leave(object().number("epochMicros", time.Now().UnixMicro()))
	}
	return struct{}{}
}

func Reading[T any](_ struct{}, reading T) T { return reading }
