package main

import (
	"go/token"
	"go/types"
	"hash/fnv"
	"strings"
	"sync"
)

// A site's key is its package's number and then its index, in 52 bits, so that it fits a JavaScript number.
// It does not depend on other packages, whose instrumented files and compiled code can so be kept.
const indexBits = 20

// A build is the packages of one test binary, without the standard library.
type build struct {
	request
	units    []*unit
	byPath   map[string]*unit
	fileSet  *token.FileSet
	exported map[string]*types.Package
}

// A unit is one directory: a package, and for the tested one its tests.
type unit struct {
	packageRequest
	build   *build
	number  uint32
	imports []*unit
	entry   cacheEntry
	digest  string

	// Set where it is instrumented or imports what is. The build will not make its export data as it stands.
	fromSource bool
	wantsSites bool
	files      []*sourceFile
	problems   []string
	checking   sync.Once
	types      *types.Package
	info       *types.Info
}

func newBuild(req request) *build {
	b := &build{request: req, byPath: map[string]*unit{}, fileSet: token.NewFileSet(), exported: map[string]*types.Package{}}
	taken := map[uint32]bool{}
	for _, each := range req.Packages {
		u := &unit{packageRequest: each, build: b, number: hashOf(each.ImportPath)}
		for taken[u.number] {
			u.number++
		}
		taken[u.number] = true
		b.units, b.byPath[u.ImportPath] = append(b.units, u), u
	}
	for _, u := range b.units {
		for _, path := range u.Imports {
			// go list writes "pkg [tested.test]" for a package that is compiled again for the test.
			if imported := b.byPath[strings.Fields(path)[0]]; imported != nil && imported != u {
				u.imports = append(u.imports, imported)
			}
		}
	}
	marked := map[*unit]bool{}
	for _, u := range b.units {
		u.markFromSource(marked)
	}
	return b
}

func (u *unit) markFromSource(marked map[*unit]bool) bool {
	if !marked[u] {
		marked[u], u.fromSource = true, u.Depth != ""
		for _, imported := range u.imports {
			u.fromSource = imported.markFromSource(marked) || u.fromSource
		}
	}
	return u.fromSource
}

// isStandard relies on the request, which lists every other package.
func (u *unit) isStandard(path string) bool {
	return u.build.byPath[path] == nil && path != u.ImportPath+"_test"
}

func (u *unit) keyOf(index int) uint64 { return uint64(u.number)<<indexBits | uint64(index) }

func (u *unit) ownFiles() []string { return append(append([]string{}, u.GoFiles...), u.CgoFiles...) }

func (u *unit) testFiles() []string {
	return append(append([]string{}, u.TestGoFiles...), u.XTestGoFiles...)
}

func hashOf(text string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	return hash.Sum32()
}
