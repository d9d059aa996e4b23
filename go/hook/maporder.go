//go:build go1.21

package hook

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
)

const (
	maxTracedMap  = 256 // a larger map is left to the runtime, unless its order is forced
	maxTracedKeys = 8
	maxKeyBytes   = 80
)

// A mapOrder is "from", the runtime's own order started at the key first, or "ascending" or "descending".
// Up to Go 1.26 the runtime gives a map of up to eight keys in the order of insertion, from a random start.
type mapOrder struct{ order, first string }

func parseMapOrder(f fields) kind { return &mapOrder{f.text("order"), f.text("first")} }

//go:norace
func (*mapOrder) arrive(p *point, v *visit) { v.choice = p.choice }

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
	v := arriveAt(key)
	if v.choice == nil && (!v.traced || len(m) > maxTracedMap) || len(m) < 2 {
		v.leave(nil)
		return o
	}
	keys := make([]K, 0, len(m))
	for k := range m {
		if k != k {
			// A NaN cannot be looked up again.
			v.leave(nil)
			return o
		}
		keys = append(keys, k)
	}
	arrange(&v, keys, valueOf[K])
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

// KeySlice stands in for Keys of golang.org/x/exp/maps.
func KeySlice[K comparable, V any](key uint64, original func(map[K]V) []K, m map[K]V) []K {
	if o := Map(key, m); o.Steered() {
		return o.keys
	}
	return original(m)
}

// ValueSlice stands in for Values of golang.org/x/exp/maps.
func ValueSlice[K comparable, V any](key uint64, original func(map[K]V) []V, m map[K]V) []V {
	o := Map(key, m)
	if !o.Steered() {
		return original(m)
	}
	values := make([]V, 0, len(m))
	for o.Next() {
		values = append(values, o.Value())
	}
	return values
}

// ReflectedKeys is given the result of reflect.Value.MapKeys.
func ReflectedKeys(key uint64, keys []reflect.Value) []reflect.Value {
	v := arriveAt(key)
	if v.choice == nil && (!v.traced || len(keys) > maxTracedMap) || len(keys) < 2 {
		v.leave(nil)
	} else {
		arrange(&v, keys, func(k reflect.Value) reflect.Value { return k })
	}
	return keys
}

func valueOf[K any](key K) reflect.Value { return reflect.ValueOf(key) }

// arrange puts keys, which are in the runtime's order, into the forced one, and ends the visit.
func arrange[K any](v *visit, keys []K, reflected func(K) reflect.Value) {
	labels := make([]label, len(keys))
	for index, key := range keys {
		labels[index] = labelOf(reflected(key))
		labels[index].index = index
	}
	labels = v.reorder(labels)
	before := slices.Clone(keys)
	for index, l := range labels {
		keys[index] = before[l.index]
	}
}

//go:norace
func (v *visit) reorder(labels []label) []label {
	if c := v.choice; c != nil {
		k := c.kind.(*mapOrder)
		if k.order != "from" {
			c.tookEffect()
			slices.SortFunc(labels, compareLabels)
		}
		if k.order == "descending" {
			slices.Reverse(labels)
		}
		for index := 0; k.order == "from" && index < len(labels); index++ {
			if labels[index].text == k.first {
				c.tookEffect()
				labels = append(slices.Clone(labels[index:]), labels[:index]...)
				break
			}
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

// A label stands for a key. Making one calls no method of the key and follows no pointer.
type label struct {
	index     int
	text      string
	number    float64
	isAddress bool // and so differs from run to run
}

func compareLabels(a, b label) int {
	if a.number != b.number {
		return cmp.Compare(a.number, b.number)
	}
	return cmp.Compare(a.text, b.text)
}

func labelOf(key reflect.Value) (l label) {
	switch kind := key.Kind(); {
	case kind == reflect.Invalid:
		l.text = "nil"
	case kind == reflect.Interface:
		return labelOf(key.Elem())
	case kind == reflect.String:
		l.text = key.String()
	case kind == reflect.Bool:
		l.text = strconv.FormatBool(key.Bool())
	case key.CanInt():
		l.text, l.number = strconv.FormatInt(key.Int(), 10), float64(key.Int())
	case key.CanUint():
		l.text, l.number = strconv.FormatUint(key.Uint(), 10), float64(key.Uint())
	case key.CanFloat():
		l.text, l.number = strconv.FormatFloat(key.Float(), 'g', -1, 64), key.Float()
	case key.CanComplex():
		l.text = strconv.FormatComplex(key.Complex(), 'g', -1, 128)
	case kind == reflect.Struct:
		l = joinLabels("{", key.NumField(), key.Field, "}")
	case kind == reflect.Array:
		l = joinLabels("[", key.Len(), key.Index, "]")
	default:
		l.text, l.isAddress = "0x"+strconv.FormatUint(uint64(key.Pointer()), 16), true
	}
	// The text must come back unchanged through JSON.
	l.text = string([]rune(l.text[:min(len(l.text), maxKeyBytes)]))
	return l
}

func joinLabels(opening string, count int, part func(int) reflect.Value, closing string) (l label) {
	for index := 0; index < count && len(l.text) < maxKeyBytes; index++ {
		if index > 0 {
			l.text += " "
		}
		inner := labelOf(part(index))
		l.text, l.isAddress = l.text+inner.text, l.isAddress || inner.isAddress
	}
	l.text = opening + l.text + closing
	return l
}
