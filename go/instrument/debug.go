package main

import "slices"

// A debugRequest leaves the hook only at some sites, so that stepping into a line enters the user's code.
// All sites are still listed, with the keys that they have in any other build.
type debugRequest struct{ Sites []uint64 }

// callsHook reports whether the site is to be instrumented.
func (f *finder) callsHook(s *site) bool {
	return f.unit.Debug == nil || slices.Contains(f.unit.Debug.Sites, s.Key)
}

func (f *finder) dropUnwantedEdits() {
	f.file.edits = slices.DeleteFunc(f.file.edits, func(e edit) bool {
		return e.site != noSite && !f.callsHook(&f.manifest.Sites[e.site])
	})
}
