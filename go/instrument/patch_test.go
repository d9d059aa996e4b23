package main

import (
	"encoding/json"
	"fmt"
	"go/format"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// pointAt names the first site of a position whose statement holds the text.
func pointAt(sites []site, position, text string, pass int) patchPoint {
	index := slices.IndexFunc(sites, func(s site) bool { return s.Position == position && strings.Contains(s.Statement, text) })
	return patchPoint{sites[index].Key, pass}
}

func (m *module) patch(choices ...patchChoice) []patchedFile {
	req := m.request(depthCalls)
	req.Patch = &patchRequest{Sources: "..", Root: m.root, Choices: choices}
	files, err := writePatch(req)
	m.check(err)
	return files
}

func TestADelayIsAPlainSleep(t *testing.T) {
	const remark, sleep = "// Makes the flake happen.", "time.Sleep(5 * time.Millisecond)"
	for name, each := range map[string]struct{ position, before, after string }{
		"after a remark": {
			"after",
			"package m\n\nimport (\n\t\"os\"\n)\n\nfunc f() {\n\tos.Remove(\"\") // why\n}\n",
			"package m\n\nimport (\n\t\"os\"\n\t\"time\"\n)\n\nfunc f() {\n\tos.Remove(\"\") // why\n\t" + remark + "\n\t" + sleep + "\n}\n",
		},
		"in a file that gofmt would change": {
			"before",
			"package m\r\nfunc f(c chan int) {\r\n  c<-1\r\n}\r\n",
			"package m\r\n\r\nimport \"time\"\r\nfunc f(c chan int) {\r\n  " + remark + "\r\n  " + sleep + "\r\n  c<-1\r\n}\r\n",
		},
		"deferred": {
			"deferred",
			"package m\n\nimport \"time\"\n\nfunc f(t *time.Timer) {\n\tdefer t.Stop()\n}\n",
			"package m\n\nimport \"time\"\n\nfunc f(t *time.Timer) {\n\tdefer t.Stop()\n\t" + remark + "\n\tdefer " + sleep + "\n}\n",
		},
	} {
		m := newModule(t, "1.13", map[string]string{"m.go": each.before})
		point := pointAt(m.instrument(m.request(depthCalls)).Sites, each.position, "", 0)
		if files := m.patch(patchChoice{Kind: "delay", Micros: 5000, Points: []patchPoint{point}}); len(files) != 1 || files[0].After != each.after {
			t.Errorf("%s: got %q", name, files[0].After)
		}
	}
}

// Each test passes only under its choice, but for a small chance.
const patchedTests = `// A header.

package m

import (
	"math/rand"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func expect(t *testing.T, happened bool) {
	if !happened {
		t.Error("the choice was not forced")
	}
}

func TestDelay(t *testing.T) {
	var late atomic.Int32
	began := time.Now()
	func(time int) { late.Store(late.Load() + 1) }(0)
	expect(t, time.Since(began) > 20*time.Millisecond)
}

func TestHold(t *testing.T) {
	var first atomic.Bool
	time.AfterFunc(20*time.Millisecond, func() { first.Store(true) })
	expect(t, first.Load())
}

func TestPoll(t *testing.T) {
	var state atomic.Int32
	time.AfterFunc(20*time.Millisecond, func() { state.Add(1) })
	for one, other := int32(0), int32(0); other == 0; time.Sleep(time.Millisecond) {
		one = state.Load()
		other = state.Load()
		expect(t, one == 0)
	}
}

func TestSelect(t *testing.T) {
	select {
	case <-time.After(0):
		expect(t, false)
	case <-time.After(20 * time.Millisecond):
	}
}

func TestMap(t *testing.T) {
	var keys []string
	for key := range map[string]int{"a": 0, "b": 0, "c": 0} {
		keys = append(keys, key)
	}
	expect(t, strings.Join(keys, "") == "cba")
}

func TestRandom(t *testing.T) { expect(t, rand.Intn(50000) == 49999) }

func TestRepeat(t *testing.T) {
	draw := func() int { return rand.Intn(60000) }
	expect(t, draw() == draw())
}

func TestClock(t *testing.T) {
	earlier := time.Now()
	later := time.Now()
	expect(t, earlier.Unix() != later.Unix())
}
`

func TestEachKindIsAPatch(t *testing.T) {
	t.Parallel()
	m := newModule(t, "1.19", map[string]string{"m_test.go": patchedTests})
	sites := m.instrument(m.request(depthCalls)).Sites
	choice := func(kind string, micros int64, settings string, points ...patchPoint) (c patchChoice) {
		m.check(json.Unmarshal([]byte(fmt.Sprintf(`{"kind":%q,"micros":%d,"settings":{%s}}`, kind, micros, settings)), &c))
		c.Points = points
		return c
	}
	const long = 30_000_000
	files := m.patch(
		choice("delay", 15_000, "", pointAt(sites, "within", "late.Store", 1)),
		choice("delay", 15_000, "", pointAt(sites, "after", "late.Store", 0)),
		choice("hold", long, "", pointAt(sites, "before", "first.Load", 1), pointAt(sites, "after", "first.Store", 1)),
		choice("poll", long, `"period":1,"phase":0`, pointAt(sites, "before", "other = state", 0), pointAt(sites, "before", "state.Add", 1), pointAt(sites, "after", "state.Add", 1)),
		choice("select", long, `"case":1`, pointAt(sites, "select", "", 1)),
		choice("map", 0, `"order":"descending"`, pointAt(sites, "map", "", 1)),
		choice("random", 0, `"draw":"high","oneIn":50000`, pointAt(sites, "random", "50000", 1)),
		choice("repeat", 0, "", pointAt(sites, "random", "60000", 2), pointAt(sites, "random", "60000", 1)),
		choice("clock", 100_000, `"leadMicros":100000`, pointAt(sites, "clock", "later", 1), pointAt(sites, "clock", "earlier", 1)),
	)
	for _, file := range files {
		if formatted, err := format.Source([]byte(file.After)); err != nil || string(formatted) != file.After {
			t.Errorf("gofmt would change %s: %v", filepath.Base(file.File), err)
		}
		m.write(file.File, file.After)
	}
	if output, passed := m.run(nil, "go", "test", "-ldflags=-w", "./..."); !passed {
		t.Error(output)
	}
}
