//go:build go1.21

package hook

import "time"

// kinds reads each kind's settings from its line of the plan.
var kinds = map[string]func(fields) kind{
	"delay":  parseDelay,
	"hold":   parseHold,
	"poll":   parsePoll,
	"select": parseSelect,
	"map":    parseMapOrder,
	"random": parseRandom,
	"repeat": parseRepeat,
	"clock":  parseClock,
	"limit":  parseLimit,
	"stop":   parseStop,
}

type kind interface {
	// arrive is called in a goroutine that makes a pass which p names. A kind that changes a value sets v.choice.
	arrive(p *point, v *visit)
}

// A preparer is a kind with something to do before the test begins.
type preparer interface {
	prepare(c *choice)
}

// A choice is one that the plan forces, with what it has done so far.
type choice struct {
	run    *run
	index  int
	kind   kind
	limit  time.Duration // of one stall
	points []*point      // its own site first

	begun    bool // whether a goroutine has made a pass that its own point names
	times    uint32
	timedOut uint32
	stalls   stallTime
}

// A point is some passes of one site.
type point struct {
	choice *choice
	key    uint64
	pass   uint32  // 0 for every pass
	stack  uint64  // if set, only passes with these callers count
	since  *choice // if set, passes count only once that choice has begun

	site    *site
	next    *point // at the same site
	counted uint32
	reached bool
}

// matches counts a pass, under the lock.
//
//go:norace
func (p *point) matches(v *visit) bool {
	pass := v.pass
	if p.stack != 0 && p.stack != v.stack || p.since != nil && !p.since.begun {
		return false
	}
	if p.stack != 0 || p.since != nil {
		p.counted++
		pass = p.counted
	}
	matches := p.pass == 0 || p.pass == pass
	// A poll picks its pass only later.
	_, isPoll := p.choice.kind.(*poll)
	p.choice.begun = p.choice.begun || matches && p.isOwnSite() && !isPoll
	return matches
}

//go:norace
func (p *point) isOwnSite() bool { return p == p.choice.points[0] }

// tookEffect is called each time that the choice is forced.
//
//go:norace
func (c *choice) tookEffect() {
	lock()
	c.times++
	first := c.times == 1
	if isPowerOfTwo(c.times) {
		reportEffect(c, first, false)
	}
	unlock()
}

// Reporting at each power of two keeps a busy site cheap, and still leaves a count after a crash.
func isPowerOfTwo(n uint32) bool { return n&(n-1) == 0 }
