//go:build go1.21

package hook

const (
	maxTracedMap  = 256 // a larger map is left to the runtime, unless its order is forced
	maxTracedKeys = 8
	// A small map starts at a given key at least one time in eight, and so this often in a row four times in a million.
	mostOrders = 6
)

// A mapOrder holds the arguments of inOrder.
type mapOrder struct{ order, first string }

func parseMapOrder(f fields) kind { return &mapOrder{f.text("order"), f.text("first")} }

//go:norace
func (*mapOrder) arrive(p *point, v *visit) {
	if p.choice.times < mostOrders {
		v.choice = p.choice
	}
}

// reorderingAt is nil where the map's order is neither forced nor traced.
//
//go:norace
func reorderingAt(key uint64, size int) func([]label) []label {
	v := arriveAt(key)
	if size < 2 || v.choice == nil && (!v.traced || size > maxTracedMap) {
		v.leave(nil)
		return nil
	}
	// A copy, so that only this case allocates.
	steered := v
	return steered.reorder
}

//go:norace
func (v *visit) reorder(labels []label) []label {
	if c := v.choice; c != nil {
		k := c.kind.(*mapOrder)
		if forced := inOrder(labels, k.order, k.first); forced != nil {
			c.tookEffect()
			labels = forced
		}
	}
	if v.traced {
		taken, named := object().number("size", int64(len(labels))).name("keys").open('['), true
		for _, l := range labels[:min(len(labels), maxTracedKeys)] {
			taken, named = taken.item().quoted(l.text), named && !l.isAddress
		}
		v.leave(taken.close(']').truth("named", named))
	}
	return labels
}
