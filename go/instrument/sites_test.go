package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const declarations = `package m

import (
	"context"
	"math/rand"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/m/queue"
)

type store interface{ Fetch() int }
type plain struct{}

func (plain) Get() int { return 0 }
func (plain) Wait()    {}
func await(name string, timeout, interval time.Duration) {}

var (
	c      chan int
	list   []int
	m      map[string]int
	mu     sync.Mutex
	n      atomic.Int64
	p      plain
	s      store
	q      *queue.Queue
	ctx    context.Context
	stop   context.CancelFunc
	began  time.Time
	text   strings.Builder
	_      = rand.Int
)
`

func TestSitesFollowTypes(t *testing.T) {
	cases := [][2]string{
		{`mu.Lock()`, "before lock mu, after lock mu"},
		{`defer mu.Unlock()`, "deferred unlock mu"},
		{`p.Wait(); p.Get(); text.Reset()`, ""},
		{`s.Fetch()`, "before io, after io"},
		{`q.Push()`, "before io, after io"},
		{`stop()`, "before cancel, after cancel"},
		{`for range c {}`, "before range c, inside range c, after range c"},
		{`for range list {}`, ""},
		{`go func() {}()`, "before go, inside go, after go"},
		{`n.Store(n.Load() + 1)`, "before atomic n, within n.Load(), after atomic n"},
		{`_ = <-c + <-c`, "before receive c, within <-c, after receive c"},
		{`for k := range m { _ = k }`, "map m"},
		{`for range m {}`, ""},
		{`select { case <-c: default: }`, "before select, inside select c, inside select"},
		{`select { case <-ctx.Done(): case <-time.After(1): }`, "before select, select, inside select ctx.Done(), inside select time.After(1), limit 1"},
		{`<-time.After(1)`, "before sleep, after sleep"},
		{`time.Sleep(1)`, "before sleep, after sleep"},
		{`await("", 2, 3)`, "limit 2"},
		{`_ = time.Since(began) > 4`, "limit 4"},
		{`_ = time.Now().Add(5)`, "limit 5, clock time.Now()"},
		{`_ = rand.Intn(6)`, "random rand.Intn"},
		{`_ = rand.Int() % len(list)`, "random rand.Int() % len(list)"},
	}
	source := declarations
	for index, each := range cases {
		source += fmt.Sprintf("func f%d() { %s }\n", index, each[0])
	}
	m := newModule(t, "1.21", map[string]string{
		"m.go":           source,
		"queue/queue.go": "package queue\ntype Queue struct{ items chan int }\nfunc (*Queue) Push() {}",
	})
	req := m.request(depthSync, "queue")
	req.Packages[0].Depth = "" // so that its types come from export data
	found := map[string][]string{}
	for _, s := range m.instrument(req).Sites {
		words := []string{s.Position, s.Expression}
		if s.isStatement() {
			words = []string{s.Position, s.Operation, s.Operand}
		}
		found[s.Func] = append(found[s.Func], strings.TrimSpace(strings.Join(words, " ")))
	}
	for index, each := range cases {
		if got := strings.Join(found[fmt.Sprint("f", index)], ", "); got != each[1] {
			t.Errorf("%s\n got: %s\nwant: %s", each[0], got, each[1])
		}
	}
}

func TestARequestedLineGetsASite(t *testing.T) {
	m := newModule(t, "1.21", map[string]string{"m.go": "package m\nfunc f() (n int) {\n\tn = 1 +\n\t\t2\n\treturn\n}\n"})
	req := m.request(depthNone)
	req.Packages[0].Lines = map[string][]int{"m.go": {1, 4}}
	found := m.instrument(req)
	if len(found.Extra) != 1 || found.Extra[0].Line != 4 || found.Sites[found.Extra[0].ID].Statement != "n = 1 + 2" {
		t.Errorf("got %+v", found)
	}
}

func TestTheCacheFollowsWhatSitesDependOn(t *testing.T) {
	m := newModule(t, "1.21", map[string]string{
		"m.go":     "package m\nimport \"example.com/m/a\"\nfunc f() { for k := range a.Items { _ = k } }",
		"a/a.go":   "package a\nvar Items []int",
		"b/b.go":   "package b\nfunc F(c chan int) { close(c) }",
		"notes.md": "",
	})
	entries := func() []string {
		paths, err := instrument(m.request(depthSync, "a", "b"))
		m.check(err)
		return paths
	}
	before := entries()
	m.write("a/a.go", "package a\nvar Items map[int]int")
	if after := entries(); after[0] == before[0] || after[1] != before[1] {
		t.Errorf("only a and its importer should be new:\n%v\n%v", before, after)
	}
	if sites := m.instrument(m.request(depthSync, "a", "b")).Sites; len(sites) != 1 || sites[0].Position != "map" {
		t.Errorf("the importer's sites are %+v", sites)
	}

	copied := filepath.Join(filepath.Dir(before[1]), "b.go")
	m.write(copied, "damaged")
	entries()
	if text, _ := os.ReadFile(copied); !strings.Contains(string(text), "close(") {
		t.Errorf("a damaged copy stayed: %s", text)
	}
}

func TestALibrarysListOfAMapIsASite(t *testing.T) {
	m := newModule(t, "1.21", map[string]string{
		"m.go":         "package m\nimport \"k8s.io/apimachinery/pkg/util/sets\"\nfunc f(s sets.Set[string]) { s.UnsortedList(); s.List() }",
		"sets/sets.go": "package sets\ntype Set[T comparable] map[T]bool\nfunc (Set[T]) UnsortedList() []T\nfunc (Set[T]) List() []T",
	})
	req := m.request(depthSync, "sets")
	req.Packages[0].ImportPath = "k8s.io/apimachinery/pkg/util/sets"
	if sites := m.instrument(req).Sites; len(sites) != 1 || sites[0].Position != "map" || sites[0].Expression != "s.UnsortedList()" {
		t.Errorf("the sites are %+v", sites)
	}
}
