//go:build go1.21

package hook

import (
	"reflect"
	"slices"
)

// The stand-ins for the ways to list a map. A patch holds this file too.

// An Order is one range over a map. Where its order is forced or traced, the loop ranges over a copy, only to
// run often enough, and takes its keys and values from here:
//
//	o := Map(key, m)
//	for k, v := range o.Range() {
//		if o.Steered() { if !o.Next() { break }; k, v = o.Key(), o.Value() }
type Order[K comparable, V any] struct {
	live map[K]V
	keys []K
	next int
}

func Map[K comparable, V any](key uint64, m map[K]V) Order[K, V] {
	o := Order[K, V]{live: m}
	reorder := reorderingAt(key, len(m))
	if reorder == nil {
		return o
	}
	keys := make([]K, 0, len(m))
	for k := range m {
		if k != k {
			// A NaN cannot be looked up again.
			return o
		}
		keys = append(keys, k)
	}
	arrange(keys, valueOf[K], reorder)
	o.keys = keys
	return o
}

func (o *Order[K, V]) Steered() bool { return o.keys != nil }

func (o *Order[K, V]) Range() map[K]V {
	if !o.Steered() {
		return o.live
	}
	standIn := make(map[K]V, len(o.keys))
	for _, k := range o.keys {
		standIn[k] = *new(V)
	}
	return standIn
}

// Next passes over keys that have been deleted meanwhile. Those added meanwhile are left out, as Go allows.
func (o *Order[K, V]) Next() bool {
	for o.next < len(o.keys) {
		o.next++
		if _, present := o.live[o.Key()]; present {
			return true
		}
	}
	return false
}

func (o *Order[K, V]) Key() K   { return o.keys[o.next-1] }
func (o *Order[K, V]) Value() V { return o.live[o.Key()] }

// Unordered is given a map's keys or values, which a library has listed in the map's order.
func Unordered[T any](key uint64, items []T) []T {
	if reorder := reorderingAt(key, len(items)); reorder != nil {
		arrange(items, valueOf[T], reorder)
	}
	return items
}

// ReflectedKeys is given the result of reflect.Value.MapKeys.
func ReflectedKeys(key uint64, keys []reflect.Value) []reflect.Value {
	if reorder := reorderingAt(key, len(keys)); reorder != nil {
		arrange(keys, func(k reflect.Value) reflect.Value { return k }, reorder)
	}
	return keys
}

// SyncRange stands in for Range of a sync.Map.
func SyncRange(key uint64, load func(any) (any, bool), original func(func(any, any) bool), visit func(any, any) bool) {
	reorder := reorderingAt(key, 2)
	if reorder == nil {
		original(visit)
		return
	}
	var keys []any
	original(func(k, _ any) bool {
		keys = append(keys, k)
		return true
	})
	arrange(keys, valueOf[any], reorder)
	for _, k := range keys {
		if value, present := load(k); present && !visit(k, value) {
			return
		}
	}
}

func valueOf[K any](key K) reflect.Value { return reflect.ValueOf(key) }

// arrange puts keys, which are in the runtime's order, into the forced one.
func arrange[K any](keys []K, reflected func(K) reflect.Value, reorder func([]label) []label) {
	labels := make([]label, len(keys))
	for index, key := range keys {
		labels[index] = labelOf(reflected(key))
		labels[index].index = index
	}
	labels = reorder(labels)
	before := slices.Clone(keys)
	for index, l := range labels {
		keys[index] = before[l.index]
	}
}
