//go:build go1.21

package hook

import (
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"time"
)

// A record is a JSON object in the making. encoding/json shares pools between goroutines, which orders them.
type record []byte

var ownPrefix = reflect.TypeOf(record{}).PkgPath() + "."

func object() record { return append(make(record, 0, 192), '{') }

//go:norace
func newRecord(kind string, r *run) record {
	return object().text("type", kind).number("run", int64(r.index))
}

// write makes one system call, so that records never mix, and a crash loses none.
//
//go:norace
func (l record) write() {
	raceDisable()
	writeTo(reportFile, append(l, '}', '\n'))
	raceEnable()
}

func (l record) open(bracket byte) record  { return append(l, bracket) }
func (l record) close(bracket byte) record { return append(l, bracket) }

// item begins a field of an object, or an element of a list.
func (l record) item() record {
	if last := l[len(l)-1]; last == '{' || last == '[' {
		return l
	}
	return append(l, ',')
}

func (l record) name(name string) record { return append(l.item().quoted(name), ':') }

func (l record) text(name, value string) record { return l.name(name).quoted(value) }

func (l record) number(name string, value int64) record {
	return strconv.AppendInt(l.name(name), value, 10)
}

func (l record) unsigned(name string, value uint64) record {
	return strconv.AppendUint(l.name(name), value, 10)
}

func (l record) duration(name string, value time.Duration) record {
	return l.number(name, value.Microseconds())
}

func (l record) truth(name string, value bool) record { return strconv.AppendBool(l.name(name), value) }

//go:norace
func (l record) key(s *site) record { return l.unsigned("site", s.key) }

// pair adds a site and a count to a list.
func (l record) pair(key uint64, count uint32) record {
	l = strconv.AppendUint(l.item(), key, 10)
	return strconv.AppendUint(l.item(), uint64(count), 10)
}

//go:norace
func (l record) quoted(value string) record {
	const hex = "0123456789abcdef"
	l = append(l, '"')
	for index := 0; index < len(value); index++ {
		if b := value[index]; b < ' ' || b == '"' || b == '\\' {
			l = append(l, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
		} else {
			l = append(l, b)
		}
	}
	return append(l, '"')
}

// callers adds the stack of this goroutine, without the hook's own frames.
//
//go:norace
func (l record) callers(name string) record {
	pcs := make([]uintptr, maxCallers)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(1, pcs)])
	l = l.name(name).open('[')
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, ownPrefix) && frame.Function != "runtime.goexit" && frame.File != "_testmain.go" {
			l = l.item().open('{').text("func", frame.Function).text("file", frame.File).number("line", int64(frame.Line)).close('}')
		}
	}
	return l.close(']')
}
