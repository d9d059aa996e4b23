//go:build ignore

package flakelenspatch

import "time"

// forceSelect makes a select take one case if that is ready, or becomes so within the limit.
func forceSelect(c choice) {
	on(c.at, func(int) any {
		return Select{forcing: true, preferred: c.number("case"), until: time.Now().Add(c.limit)}
	})
}

type Select struct {
	forcing   bool
	preferred int
	until     time.Time
	tries     int
}

func BeginSelect(site uint64) Select {
	s, _ := arrive(site).(Select)
	return s
}

// Retry gives a ready channel, with which the preferred case alone competes, until that has lost often enough.
func (s *Select) Retry() <-chan struct{} {
	if s.tries++; s.forcing && s.tries%32 == 0 {
		if s.forcing = time.Now().Before(s.until); s.forcing {
			time.Sleep(100 * time.Microsecond)
		}
	}
	if !s.forcing {
		return nil
	}
	ready := make(chan struct{})
	close(ready)
	return ready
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
