//go:build ignore

package flakelenspatch

// A redraw replaces a number that was drawn from 0 to count-1.
type redraw func(count, natural uint64) uint64

// forceRandom makes a draw lie within one part in oneIn of an end of its range, or have an exact value.
func forceRandom(c choice) {
	oneIn := uint64(c.number("oneIn"))
	on(c.at, func(pass int) any {
		// At every pass, it goes on only while that is not too rare.
		for odds := uint64(1); c.at.pass == 0 && pass > 0; pass-- {
			if odds *= oneIn; odds > rarest {
				return nil
			}
		}
		return redraw(func(count, natural uint64) uint64 {
			near := natural % max(1, count/oneIn)
			return map[string]uint64{"low": near, "high": count - 1 - near, "exact": uint64(c.number("value")) % count}[c.settings["draw"]]
		})
	})
}

// forceRepeat makes a draw give what an earlier one gave.
func forceRepeat(c choice) {
	var earlier memory
	on(c.others[0], func(int) any { return redraw(earlier.keep) })
	on(c.at, func(int) any { return redraw(earlier.recall) })
}

type memory struct{ value uint64 }

//go:norace
func (m *memory) keep(_, natural uint64) uint64 {
	m.value = natural
	return natural
}

//go:norace
func (m *memory) recall(count, _ uint64) uint64 { return m.value % count }

func drawFrom(site uint64, _ Source, _ string, count, natural uint64) uint64 {
	if replace, ok := arrive(site).(redraw); ok && count > 1 {
		return replace(count, natural)
	}
	return natural
}

// Each forced draw is known to be from a source without a fixed seed.
type Source int

const Global, GlobalV2, Crypto Source = 0, 0, 0

func SourceOf(any) Source { return 0 }
