//go:build go1.21

package hook

import "time"

// A longerLimit adds to a time limit, to learn whether that limit is what fails the test.
type longerLimit struct{ extra time.Duration }

func parseLimit(f fields) kind { return &longerLimit{f.duration("extraMicros")} }

//go:norace
func (*longerLimit) arrive(p *point, v *visit) { v.choice = p.choice }

// Limit is called with each duration that becomes a time limit. One of zero or less mostly means none.
//
//go:norace
func Limit(key uint64, limit time.Duration) time.Duration {
	v := arriveAt(key)
	if v.choice != nil && limit > 0 && limit < forever {
		v.choice.tookEffect()
		limit += v.choice.kind.(*longerLimit).extra
	}
	if v.traced {
		v.leave(object().duration("micros", limit))
	}
	return limit
}
