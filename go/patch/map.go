//go:build ignore

package flakelenspatch

// forceMap chooses the order of a map's keys.
func forceMap(c choice) {
	on(c.at, func(int) any {
		return func(labels []label) []label {
			if forced := inOrder(labels, c.settings["order"], c.settings["first"]); forced != nil {
				return forced
			}
			return labels
		}
	})
}

func reorderingAt(site uint64, _ int) func([]label) []label {
	reorder, _ := arrive(site).(func([]label) []label)
	return reorder
}
