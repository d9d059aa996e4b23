//go:build go1.21

package hook

import (
	"os"
	"strings"
	"time"
)

// A source with a fixed seed gives the same numbers in every run, so no other can be forced. A source counts as
// random only if it is one of the global ones, or was seen to get a seed from the clock or from a random number.

// A Source is one of these three, or the address of a generator.
type Source uintptr

const (
	Global   Source = 1 + iota // of math/rand
	GlobalV2                   // of math/rand/v2, which cannot be seeded
	Crypto
)

type seeding struct {
	source   Source
	keep     any // so that no other generator gets the address
	isRandom bool
	seed     int64
	serial   int64 // tells apart two seedings with one seed, which must give the same numbers
}

var (
	globalSeedings = [...]seeding{
		Global:   {isRandom: !strings.Contains(os.Getenv("GODEBUG"), "randautoseed=0")},
		GlobalV2: {isRandom: true},
		Crypto:   {isRandom: true},
	}
	// The latest random generators. An older one counts as fixed, which is safe.
	generators     [128]seeding
	generatorCount int
	seedingCount   int64
)

func SourceOf[Generator any](generator Generator) Source { return Source(addressOf(generator)) }

// NewSource stands in for its namesake. isRandom: the seed's expression draws a number or reads the clock.
func NewSource[S any](isRandom bool, original func(int64) S, seed int64) S {
	source := original(seed)
	addGenerator(SourceOf(source), source, newSeeding(isRandom, seed))
	return source
}

// NewPCG stands in for its namesake.
func NewPCG[S any](isRandom bool, original func(uint64, uint64) S, high, low uint64) S {
	source := original(high, low)
	isRandom = isRandom || isTimeOfDay(int64(high)) || isTimeOfDay(int64(low))
	addGenerator(SourceOf(source), source, newSeeding(isRandom, int64(high*31+low)))
	return source
}

// NewRand stands in for rand.New, as NewRand(rand.New)(source), so that source is converted as before.
func NewRand[S, R any](original func(S) R) func(S) R {
	return func(source S) R {
		generator := original(source)
		addGenerator(SourceOf(generator), generator, seedingOf(SourceOf(source)))
		return generator
	}
}

// Reseed is given the argument of a Seed function or method. Source 0 is one that cannot be named.
//
//go:norace
func Reseed(source Source, isRandom bool, seed int64) int64 {
	fresh := newSeeding(isRandom, seed)
	lock()
	if source == Global {
		globalSeedings[Global] = fresh
	}
	// A rand.Rand shares its seeding with the rand.Source under it.
	serial := findSeeding(source).serial
	for index := range generators {
		if g := &generators[index]; source != Global && (source == 0 || g.serial == serial) {
			g.isRandom, g.seed, g.serial = fresh.isRandom && source != 0, fresh.seed, fresh.serial
		}
	}
	unlock()
	return seed
}

// FixesCrypto is called where a test replaces the reader of crypto/rand.
func FixesCrypto[T any](value T) T {
	fixCrypto()
	return value
}

//go:norace
func fixCrypto() { globalSeedings[Crypto].isRandom = false }

//go:norace
func newSeeding(isRandom bool, seed int64) seeding {
	seedingCount++
	// A number from a fixed source is fixed too, and so is the clock in a bubble.
	isRandom = isRandom && globalSeedings[Global].isRandom && !inBubble()
	return seeding{isRandom: isRandom || isTimeOfDay(seed), seed: seed, serial: seedingCount}
}

// isTimeOfDay reports whether the seed is within an hour of the process's life, in any of Go's units.
func isTimeOfDay(seed int64) bool {
	from, to := started.Add(-time.Hour).UnixNano(), started.Add(now()+time.Hour).UnixNano()
	for unit := int64(1); unit <= 1e9; unit *= 1000 {
		if from/unit <= seed && seed <= to/unit {
			return true
		}
	}
	return false
}

//go:norace
func addGenerator(source Source, generator any, s seeding) {
	if current == nil || !s.isRandom {
		return
	}
	s.source, s.keep = source, generator
	lock()
	generators[generatorCount%len(generators)] = s
	generatorCount++
	unlock()
}

//go:norace
func seedingOf(source Source) seeding {
	lock()
	s := findSeeding(source)
	unlock()
	return s
}

//go:norace
func findSeeding(source Source) seeding {
	if source <= Crypto {
		return globalSeedings[source]
	}
	for index := range generators {
		if generators[index].source == source {
			return generators[index]
		}
	}
	return seeding{}
}
