//go:build go1.21

package hook

import (
	"path"
	"runtime"
	"strings"
	"time"
	"unsafe"
)

const (
	// A light trace holds a site's first passes, and a few more each time that something new has happened.
	newPasses         = 2
	firstPasses       = 48
	passesAfterChange = 8
	maxCallers        = 48
	mostRenewals      = 2
)

// A trace ends at either bound. An event costs more the deeper its stack, and must not make a test hang.
type traceBounds struct {
	events int
	cost   time.Duration
}

var (
	lightBounds    = traceBounds{50_000, 500 * time.Millisecond}
	detailedBounds = traceBounds{200_000, 2 * time.Second}
)

// wantsNextPass takes no lock, so that a pass which is not traced stays cheap.
//
//go:norace
func (r *run) wantsNextPass(s *site) bool {
	if !r.traced || r.over || r.truncated {
		return false
	}
	made := s.passes - s.setupPasses
	if r.detailed || made < newPasses {
		return true
	}
	return (s.changesSeen != r.changes || made < max(firstPasses, s.tracedUntil)) && !r.isSlowedByTrace()
}

// A light trace must not fail a test that has a deadline.
//
//go:norace
func (r *run) isSlowedByTrace() bool { return r.traceCost > 20*time.Millisecond+(now()-r.began)/5 }

// countEvent is called under the lock, once the site's pass is counted. It is false where the trace must end.
//
//go:norace
func (r *run) countEvent(s *site) bool {
	pass := s.passes - s.setupPasses
	if pass <= newPasses {
		r.changes++
	}
	if s.changesSeen != r.changes {
		s.changesSeen, s.tracedUntil = r.changes, pass+passesAfterChange-1
	}
	bounds := lightBounds
	if r.detailed {
		bounds = detailedBounds
	}
	// Among many goroutines, each one's cost includes its wait for the others, so the sum may far exceed the run's time.
	if r.events++; r.events > bounds.events || r.traceCost > bounds.cost && now()-r.began > bounds.cost {
		r.truncated = true
		newRecord("truncated", r).write()
	}
	return !r.truncated
}

// renewTrace gives a detailed trace its full room again as a choice takes effect, so that a long prelude does not
// crowd out the events that matter. It needs the lock.
//
//go:norace
func (r *run) renewTrace() bool {
	if !r.detailed || r.renewals == mostRenewals {
		return false
	}
	r.renewals++
	r.events, r.traceCost, r.truncated = 0, 0, false
	return true
}

// leave ends a visit. taken is what the site's choice took, or nil.
//
//go:norace
func (v *visit) leave(taken record) {
	if !v.traced {
		return
	}
	event := v.record("event")
	if v.stalled > 0 {
		event = event.duration("stalled", v.stalled)
	}
	if taken != nil {
		event = append(event.name("taken"), taken.close('}')...)
	}
	event.write()
}

//go:norace
func (v *visit) record(kind string) record {
	r := v.run
	if v.goroutine == 0 {
		v.goroutine = r.timedGoroutineID()
		if r.goroutines.add(v.goroutine) {
			reportGoroutine(r, v.goroutine)
		}
	}
	event := newRecord(kind, r).unsigned("goroutine", v.goroutine).key(v.site).number("pass", int64(v.pass))
	if r.detailed {
		event = event.unsigned("stack", v.stack).number("output", outputSize())
	}
	return event.duration("micros", now())
}

// On is given the channel, lock or other object of an operation, just before the operation.
func On[Operand any](key uint64, operand Operand) Operand {
	noteObject(key, addressOf(operand))
	return operand
}

// addressOf takes a channel, a pointer or an interface. A number keeps nothing alive, and moves nothing to the heap.
//
//go:nocheckptr
func addressOf[T any](value T) uintptr {
	return *(*uintptr)(unsafe.Add(unsafe.Pointer(&value), unsafe.Sizeof(value)-unsafe.Sizeof(uintptr(0))))
}

//go:norace
func noteObject(key uint64, address uintptr) {
	if r := current; r != nil && r.detailed && !r.over && paused == 0 && !r.truncated {
		newRecord("object", r).unsigned("goroutine", r.timedGoroutineID()).unsigned("site", key).unsigned("object", uint64(address)).write()
	}
}

//go:norace
func (r *run) timedGoroutineID() uint64 {
	from := now()
	id := goroutineID()
	r.traceCost += now() - from
	return id
}

// goroutineID reads "goroutine 19 [running]:". The runtime offers no other way, and this one takes microseconds.
//
//go:norace
func goroutineID() (id uint64) {
	header := make([]byte, 32)
	for _, digit := range header[len("goroutine "):runtime.Stack(header, false)] {
		if digit == ' ' {
			break
		}
		id = 10*id + uint64(digit-'0')
	}
	return id
}

// reportGoroutine writes the bottom of the stack, which names the goroutine's function and its parent.
//
//go:norace
func reportGoroutine(r *run, id uint64) {
	stack := make([]byte, 32<<10)
	stack = stack[:runtime.Stack(stack, false)]
	newRecord("goroutine", r).unsigned("id", id).text("stack", string(stack[max(0, len(stack)-2048):])).write()
}

// callersID is a hash of the callers' lines, so it holds in a debug build too. It fits a JavaScript number, and is
// never 0.
//
//go:norace
func callersID(r *run) uint64 {
	var buffer [maxCallers]uintptr
	callers := buffer[:runtime.Callers(2, buffer[:])]
	addresses := uint64(0)
	for _, pc := range callers {
		addresses = mixed(addresses, uint64(pc))
	}
	entry, _ := stackIDs.entryOf(addresses)
	if entry.value == 0 {
		entry.value = hashOfLines()>>12 | 1
	}
	id := entry.value
	if r.detailed && r.stacks.add(id) {
		newRecord("stack", r).unsigned("id", id).callers("frames").write()
	}
	return id
}

// By the hash of a stack's addresses, since looking up its lines is slow.
var stackIDs idSet

func hashOfLines() (hash uint64) {
	pcs := make([]uintptr, maxCallers)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(2, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, ownPrefix) || strings.HasPrefix(frame.Function, "runtime.") {
			continue
		}
		for _, letter := range path.Base(frame.File) {
			hash = mixed(hash, uint64(letter))
		}
		hash = mixed(hash, uint64(frame.Line))
	}
	return hash
}

func mixed(hash, value uint64) uint64 { return (hash ^ hash>>29 ^ value) * 0x9e3779b97f4a7c15 }

// An idSet stands in for a map, which the race detector would see.
type idSet struct{ buckets *[1024]*idEntry }

type idEntry struct {
	id    uint64
	value uint64
	next  *idEntry
}

// add reports whether the id is new.
//
//go:norace
func (s *idSet) add(id uint64) (isNew bool) {
	_, isNew = s.entryOf(id)
	return isNew
}

//go:norace
func (s *idSet) entryOf(id uint64) (entry *idEntry, isNew bool) {
	lock()
	if s.buckets == nil {
		s.buckets = new([1024]*idEntry)
	}
	bucket := &s.buckets[id%1021]
	entry = *bucket
	for entry != nil && entry.id != id {
		entry = entry.next
	}
	if isNew = entry == nil; isNew {
		entry = &idEntry{id: id, next: *bucket}
		*bucket = entry
	}
	unlock()
	return entry, isNew
}
