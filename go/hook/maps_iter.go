//go:build go1.23

package hook

import "iter"

// All, Keys and Values stand in for those of package maps. Each use of the sequence is a pass.

func All[K comparable, V any](key uint64, _ func(map[K]V) iter.Seq2[K, V], m map[K]V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) { each(key, m, yield) }
}

func Keys[K comparable, V any](key uint64, _ func(map[K]V) iter.Seq[K], m map[K]V) iter.Seq[K] {
	return func(yield func(K) bool) { each(key, m, func(k K, _ V) bool { return yield(k) }) }
}

func Values[K comparable, V any](key uint64, _ func(map[K]V) iter.Seq[V], m map[K]V) iter.Seq[V] {
	return func(yield func(V) bool) { each(key, m, func(_ K, v V) bool { return yield(v) }) }
}

func each[K comparable, V any](key uint64, m map[K]V, yield func(K, V) bool) {
	if o := Map(key, m); o.Steered() {
		for o.Next() && yield(o.Key(), o.Value()) {
		}
		return
	}
	for k, v := range m {
		if !yield(k, v) {
			return
		}
	}
}
