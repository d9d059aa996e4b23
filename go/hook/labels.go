//go:build go1.21

package hook

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
)

// The names and the order of a map's keys. A patch holds this file too.

const maxKeyBytes = 80

// inOrder takes "ascending", "descending", or "from": the order as it is, started at the key first. That is one which
// the runtime gives by itself, since it yields a map of up to eight keys in one order, from a random start.
// The result is nil where no key is first.
func inOrder(labels []label, order, first string) []label {
	if order == "from" {
		start := slices.IndexFunc(labels, func(l label) bool { return l.text == first })
		if start < 0 {
			return nil
		}
		return append(slices.Clone(labels[start:]), labels[:start]...)
	}
	slices.SortFunc(labels, compareLabels)
	if order == "descending" {
		slices.Reverse(labels)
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
