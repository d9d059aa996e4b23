// Command reach lists the tests of packages, and tells which of them a change reaches.
// It reads a request as JSON on standard input, and prints a response as JSON.
//
// It works from source alone, so it answers before anything is built, and also for code that does not compile.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime/debug"
)

type request struct {
	// Go is the go program. It runs in Dir, with Flags for `go list`.
	Go    string   `json:"go"`
	Dir   string   `json:"dir"`
	Flags []string `json:"flags"`
	// Patterns are as for `go test`. None means every package of the module or workspace.
	Patterns []string `json:"patterns"`
	// WithExcluded lets ... match a folder whose every file the build leaves out.
	WithExcluded bool `json:"withExcluded"`
	// Changes is nil where every test is wanted.
	Changes []changedFile `json:"changes"`
}

type changedFile struct {
	Path string `json:"path"`
	// Before is the old text of a Go file, a go.mod or a go.work. It is empty for a new file.
	Before string `json:"before"`
}

type response struct {
	Packages []testedPackage `json:"packages"`
	// Unseen are changed Go files that no listed package is built from: of another module, or behind a build tag.
	Unseen []string `json:"unseen"`
}

type testedPackage struct {
	ImportPath string `json:"importPath"`
	Dir        string `json:"dir"`
	// Error says why the package cannot be built, where that shows without building it.
	Error string `json:"error,omitempty"`
	// Digest changes with any of the module's code that the package's tests are built from.
	Digest   string         `json:"digest"`
	Tests    []*test        `json:"tests"`
	Excluded []excludedTest `json:"excluded"`
}

func main() {
	// Nearly all that is allocated lives to the end, so frequent collections would only cost time.
	debug.SetGCPercent(200)
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	var asked request
	if err := json.NewDecoder(os.Stdin).Decode(&asked); err != nil {
		return err
	}
	answer, err := respond(asked)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(answer)
}

func respond(asked request) (*response, error) {
	prog, err := listProgram(asked)
	if err != nil {
		return nil, err
	}
	answer := &response{Packages: []testedPackage{}, Unseen: []string{}}
	tested := prog.matched
	var reach *graph
	if asked.Changes != nil {
		answer.Unseen = append(answer.Unseen, prog.markChanges(asked.Changes)...)
		tested = prog.linkingChanges()
		reach = prog.buildGraph(tested)
	} else {
		prog.typeCheck(filter(tested, (*pkg).importsSuite))
	}
	for _, p := range tested {
		tests := prog.testsOf(p)
		if reach != nil {
			tests = reach.reaching(p, tests)
		}
		listed := testedPackage{p.ImportPath, p.Dir, p.problem(), prog.digestOf(p), tests, prog.excludedTestsOf(p)}
		if len(listed.Tests)+len(listed.Excluded) > 0 || listed.Error != "" {
			answer.Packages = append(answer.Packages, listed)
		}
	}
	return answer, nil
}

func filter[T any](all []T, keep func(T) bool) []T {
	kept := []T{}
	for _, each := range all {
		if keep(each) {
			kept = append(kept, each)
		}
	}
	return kept
}

func concat[T any](lists ...[]T) []T {
	var all []T
	for _, list := range lists {
		all = append(all, list...)
	}
	return all
}
