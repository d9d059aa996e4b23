//go:build go1.21

package hook

// A preference makes a select take one case if that is ready, or becomes so within the choice's limit. Meanwhile the
// goroutine waits on no channel: it is merely late. After that, the select runs as written.
type preference struct{ index int }

func parseSelect(f fields) kind { return &preference{int(f.number("case"))} }

//go:norace
func (*preference) arrive(p *point, v *visit) {
	if p.choice.times < mostPicks {
		v.choice = p.choice
	}
}

// Among three ready cases, a select picks one so often in a row about twice in a million times. A loop may count on
// it to pick another in the end.
const mostPicks = 12

// In a try, the preferred case competes only with a closed channel. If it is ready, it loses so many in a row once
// in four billion times.
const triesInARow = 32

var closed = func() chan struct{} {
	c := make(chan struct{})
	close(c)
	return c
}()

// A Select is one execution of a select statement, whose operands the instrumenter has evaluated ahead:
//
//	c0, c1 := done, ctx.Done()
//	s := BeginSelect(key)
//	again:
//	select {
//	case <-s.Retry(): goto again
//	case <-Case(&s, 0, c0): s.Took(0)
//	case <-Case(&s, 1, c1): s.Took(1)
//	}
type Select struct {
	visit     visit
	forcing   bool
	preferred int
	tries     int
	stall     stall
}

//go:norace
func BeginSelect(key uint64) Select {
	s := Select{visit: arriveAt(key)}
	if c := s.visit.choice; c != nil {
		s.preferred, s.forcing = c.kind.(*preference).index, true
	}
	return s
}

// Retry begins a try. It gives nil for the last, in which every case takes part.
//
//go:norace
func (s *Select) Retry() <-chan struct{} {
	if !s.forcing {
		return nil
	}
	if s.tries++; s.tries%(triesInARow+1) == 0 && !s.wait() {
		s.forcing = false
		return nil
	}
	return closed
}

//go:norace
func (s *Select) wait() bool {
	c := s.visit.choice
	if c.limit == 0 {
		return false
	}
	if s.stall.choice == nil {
		s.stall = c.beginStall(&s.visit)
	}
	if s.stall.nap(shortNap) {
		return true
	}
	s.stall.end(&s.visit, true)
	return false
}

// Case gives a nil channel for a case that sits out this try.
func Case[Channel any](s *Select, index int, channel Channel) (none Channel) {
	if s.forcing && index != s.preferred {
		return none
	}
	return channel
}

// Element declares a variable for a value that a case sends.
func Element[T any](chan<- T) (zero T) { return zero }

// Took is given -1 for the default case.
//
//go:norace
func (s *Select) Took(index int) {
	if s.forcing {
		s.visit.choice.tookEffect()
		if s.stall.choice != nil {
			s.stall.end(&s.visit, false)
		}
	}
	if s.visit.traced {
		s.visit.leave(object().number("case", int64(index)))
	}
}
