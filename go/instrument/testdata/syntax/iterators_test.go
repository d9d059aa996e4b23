//go:build go1.23

package syntax_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

type labels map[string]int

func TestIterators(t *testing.T) {
	m, visits := labels{"a": 1, "b": 2}, 0
	if len(slices.Collect(maps.Keys(m))) != 2 || slices.Max(slices.Collect(maps.Values(m))) != 2 {
		t.Error("a key or a value is missing")
	}
	for range maps.All(m) {
		clear(m)
		visits++
	}
	if visits != 1 || rand.N(time.Second) >= time.Second || rand.N(3) > 2 || rand.New(rand.NewPCG(1, 2)).IntN(100) != 76 {
		t.Errorf("%d visits, or a wrong draw", visits)
	}
}
