package main

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"sort"
	"strings"
	"testing"
)

// In these sources, «old|new» is an edit. Each case is a package, and its tests say by name whether they are to be taken.
var cases = map[string]string{
	"function": `
-- a.go --
func Changed() int { return «1|2» }
func Caller() int { return Changed() }
func Other() int { return 1 }
-- a_test.go --
func TestTakenDirectly(*testing.T) { Changed() }
func TestTakenThroughACaller(*testing.T) { Caller() }
func TestTakenAsAValue(*testing.T) { _ = []func() int{Changed} }
func TestLeft(*testing.T) { Other() }
func TestTakenItself(*testing.T) { _ = «1|2» }
«|func TestTakenBeingNew(*testing.T) {}»`,
	"importer": `
-- a_test.go --
import "m/function"
func TestTaken(*testing.T) { function.Caller() }
func TestLeft(*testing.T) { function.Other() }`,
	"layout": `
-- a.go --
// «Old|New» words.
func Same() []int { return []int{1, 2«|,
	»} }
«func Moved() {}|»
-- b.go --
«|func Moved() {}»
-- a_test.go --
func TestLeft(*testing.T) { Same(); Moved() }`,
	"imports": `
-- a.go --
import "«math|crypto»/rand"
func Draw() { rand.Read(nil) }
func Other() {}
-- a_test.go --
func TestTaken(*testing.T) { Draw() }
func TestLeft(*testing.T) { Other() }`,
	"methods": `
-- a.go --
type Store interface { Fetch(); Evict() }
type store struct{}
func (store) Fetch() {}
func (store) Evict() { _ = «1|2» }
type fake struct{ Store }
func (fake) Evict() {}
type outer struct{ store }
func New() Store { return store{} }
func evict[S interface{ Evict() }](s S) { s.Evict() }
-- a_test.go --
func TestTakenThroughAnInterface(*testing.T) { New().Evict() }
func TestTakenThroughEmbedding(*testing.T) { var s Store = &outer{}; s.Evict() }
func TestTakenThroughATypeParameter(*testing.T) { evict(store{}) }
func TestTakenFromATable(*testing.T) { for _, row := range []struct{ s Store }{{store{}}} { row.s.Evict() } }
func TestLeftCallingAnotherMethod(*testing.T) { New().Fetch() }
func TestLeftWithAnotherType(*testing.T) { store{}.Fetch(); Store(fake{}).Evict() }`,
	"library": `
-- a.go --
type Name struct{}
func (Name) String() string { return "«a|b»" }
type Page struct{}
func (Page) Heading() string { return "«a|b»" }
-- a_test.go --
import ("fmt"; "text/template")
func TestTakenThroughFmt(*testing.T) { fmt.Println(struct{ N []Name }{}) }
func TestTakenThroughATemplate(*testing.T) { template.New("").Execute(nil, Page{}) }
func TestLeftInNoInterface(*testing.T) { _ = Name{}; fmt.Println(Page{}) }`,
	"values": `
-- a.go --
import "errors"
const ( First = iota; «|Added;» Second )
const Limit = «1|2»
var Table = map[string]int{"a": «1|2»}
«|var ErrNew = errors.New("new")»
var _ = errors.ErrUnsupported
type Config struct{ A «int|int64» }
type Named struct{}
«func (Named) String() string { return "" }|»
-- a_test.go --
func TestTakenByAConstant(*testing.T) { _ = Limit }
func TestTakenByAShiftedConstant(*testing.T) { _ = Second }
func TestTakenByAVariable(*testing.T) { _ = Table }
func TestTakenByAType(*testing.T) { _ = Config{} }
func TestTakenByARemovedMethod(*testing.T) { _ = Named{} }
func TestLeft(*testing.T) { _ = First }`,
	"registers": `
-- a.go --
var Handlers []func()
func handler() { _ = «1|2» }
func init() { Handlers = append(Handlers, handler) }`,
	"linksinit": `
-- a_test.go --
import _ "m/registers"
func TestTaken(*testing.T) {}`,
	"removed": `
-- a.go --
«func Gone() {}|»
«func Unused() {}|»
-- a_test.go --
func TestTakenThoughItNoLongerBuilds(*testing.T) { Gone() }
func TestLeft(*testing.T) { Unused := 1; _ = Unused }`,
	"retagged": `
-- a_test.go --
//go:build «slow|!slow»

func TestTaken(*testing.T) {}`,
	"removedinit": `
-- a.go --
«func init() {}|»
-- a_test.go --
func TestTaken(*testing.T) {}`,
	"testmain": `
-- a_test.go --
func TestMain(m *testing.M) { _ = «1|2»; m.Run() }
func TestTaken(*testing.T) {}`,
	"data": `
-- testdata/in.txt --
«a|b»
-- a_test.go --
func TestTaken(*testing.T) {}`,
	"elsewhere": `
-- config/app.conf --
«a|b»
-- README.md --
«a|b»
-- page.html --
«a|b»
-- a.go --
import _ "embed"
//go:embed page.html
var page string
-- a_test.go --
import "path/filepath"
func TestTakenByAFolder(*testing.T) { filepath.Join("..", "elsewhere", "config") }
func TestTakenByAName(*testing.T) { _ = "app.conf" }
func TestTakenByEmbedding(*testing.T) { _ = page }
func TestLeft(*testing.T) { _ = "config" }`,
	"examples": `
-- a_test.go --
func Example_taken() {
	// Output: «a|b»
}
func Example_leftWithNoOutput() { _ = «1|2» }`,
	"mistyped": `
-- a.go --
type T struct{}
func (T) Changed() { _ = «1|2» }
-- a_test.go --
func TestTakenInDoubt(*testing.T) { undefined().Changed() }`,
}

var (
	edit     = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)
	fileHead = regexp.MustCompile(`(?m)^-- (\S+) --\n`)
	takenOne = regexp.MustCompile(`func (TestTaken\w*|Example_taken)`)
)

// write returns the files that have edits.
func write(t *testing.T, dir, archive string) (changes []changedFile) {
	bodies := fileHead.Split(archive, -1)[1:]
	for i, head := range fileHead.FindAllStringSubmatch(archive, -1) {
		path, text := filepath.Join(dir, head[1]), bodies[i]+"\n"
		constraint := regexp.MustCompile(`^//go:build.*\n\n`).FindString(text)
		if text = text[len(constraint):]; strings.HasSuffix(path, "_test.go") && strings.Contains(text, "testing.") {
			text = "import \"testing\"\n" + text
		}
		if strings.HasSuffix(path, ".go") {
			text = constraint + "package " + filepath.Base(filepath.Dir(path)) + "\n" + text
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(edit.ReplaceAllString(text, "$2")), 0o644); err != nil {
			t.Fatal(err)
		}
		if edit.MatchString(text) {
			changes = append(changes, changedFile{path, edit.ReplaceAllString(text, "$1")})
		}
	}
	return changes
}

func realTempDir(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func ask(t *testing.T, asked request) (*response, []string) {
	asked.Go = "go"
	answer, err := respond(asked)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, p := range answer.Packages {
		for _, each := range p.Tests {
			names = append(names, p.ImportPath+" "+each.Name)
		}
	}
	sort.Strings(names)
	return answer, names
}

func expect(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func TestTakesTheTestsThatAChangeReaches(t *testing.T) {
	dir := realTempDir(t)
	changes := write(t, dir, "-- go.mod --\nmodule m\ngo 1.19")
	var want []string
	for name, archive := range cases {
		changes = append(changes, write(t, filepath.Join(dir, name), archive)...)
		for _, match := range takenOne.FindAllStringSubmatch(archive, -1) {
			want = append(want, "m/"+name+" "+match[1])
		}
	}
	answer, got := ask(t, request{Dir: dir, Changes: changes})
	for _, name := range filter(want, func(name string) bool { return !slices.Contains(got, name) }) {
		t.Errorf("%s was left out", name)
	}
	for _, name := range filter(got, func(name string) bool { return !slices.Contains(want, name) }) {
		t.Errorf("%s was taken", name)
	}
	importer := filter(answer.Packages, func(p testedPackage) bool { return p.ImportPath == "m/importer" })[0].Tests[0]
	expect(t, *importer.Reaches, change{"Changed", filepath.Join(dir, "function", "a.go"), 2})
	expect(t, importer.Distance, 2)
}

const workspace = `
-- go.work --
go 1.19
use ./one
use ./two
-- one/go.mod --
module one
go 1.19
require dep v1.«0|1».0 // «direct|indirect»
replace dep => ../dep
-- one/uses/a_test.go --
import _ "dep"
func TestUses(*testing.T) {}
-- one/plain/a_test.go --
func TestPlain(*testing.T) {}
func FuzzPlain(*testing.F) {}
func Testify(*testing.T) {}
func TestHelper(*testing.T, int) {}
-- one/plain/slow_test.go --
//go:build slow && !windows

func TestSlow(*testing.T) { _ = «1|2» }
-- two/go.mod --
module two
go 1.19
-- two/broken/a_test.go --
func TestBroken(*testing.T) {
-- dep/go.mod --
module dep
-- dep/dep.go --
`

func TestListsEveryModuleOfAWorkspace(t *testing.T) {
	dir := realTempDir(t)
	write(t, dir, workspace)
	answer, got := ask(t, request{Dir: dir, Patterns: []string{"./..."}})
	expect(t, got, []string{"one/plain FuzzPlain", "one/plain TestPlain", "one/uses TestUses", "two/broken TestBroken"})
	for _, p := range answer.Packages {
		expect(t, p.Error != "", p.ImportPath == "two/broken")
		if p.ImportPath == "one/plain" {
			expect(t, p.Excluded, []excludedTest{{"TestSlow", filepath.Join(p.Dir, "slow_test.go"), "slow && !windows"}})
		}
	}
}

func TestTakesWhatLinksAModuleOfAnotherVersion(t *testing.T) {
	dir := realTempDir(t)
	answer, got := ask(t, request{Dir: dir, Changes: write(t, dir, workspace)})
	expect(t, got, []string{"one/uses TestUses"})
	expect(t, answer.Unseen, []string{filepath.Join(dir, "one", "plain", "slow_test.go")})
}
