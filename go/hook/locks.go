//go:build go1.21

package hook

import "strconv"

// Who has a lock follows from all uses of locks in a run. Each costs microseconds, for the goroutine's id, so they
// are noted only in a process's first run or under the leak check, and only so many.
const maxLockUses = 10_000

type lockUse struct {
	goroutine uint64
	site      uint64
	address   uintptr
	previous  *lockUse
}

//go:norace
func noteLockUse(key uint64, address uintptr) {
	r := current
	if r == nil || watchPath == "" || paused > 0 || r.lockUses > maxLockUses || r.index > 0 && !looksAtLeaks {
		return
	}
	use := &lockUse{goroutine: goroutineID(), site: key, address: address}
	lock()
	use.previous, r.lastLockUse = r.lastLockUse, use
	r.lockUses++
	unlock()
}

// describeLockUses gives "GOROUTINE,SITE,ADDRESS " for each, latest first, or nothing where some are missing.
//
//go:norace
func describeLockUses(r *run) string {
	if r.lockUses > maxLockUses {
		return ""
	}
	var text []byte
	for use := r.lastLockUse; use != nil; use = use.previous {
		text = append(strconv.AppendUint(text, use.goroutine, 10), ',')
		text = append(strconv.AppendUint(text, use.site, 10), ',')
		text = append(strconv.AppendUint(text, uint64(use.address), 10), ' ')
	}
	return string(text)
}

// OnLock takes the place of On where the operation locks or unlocks.
func OnLock[Operand any](key uint64, operand Operand) Operand {
	noteLockUse(key, addressOf(operand))
	return On(key, operand)
}

// AtDeferredUnlock takes the place of At just before a deferred unlock runs. Its operand was noted long before.
func AtDeferredUnlock(key uint64) {
	At(key)
	noteLockUse(key, 0)
}
