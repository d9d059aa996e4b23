package main

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A change is what a test is taken for.
type change struct {
	// Name is a declaration's, or a file's.
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
}

func changeOfFile(path string) *change { return &change{Name: filepath.Base(path), File: path} }

// markChanges sets the change of each declaration and package that has one. It returns the Go files that are in none.
func (prog *program) markChanges(files []changedFile) (unseen []string) {
	goFiles := map[*pkg][]changedFile{}
	var data []string
	for _, changed := range files {
		name := filepath.Base(changed.Path)
		p := prog.byDir[filepath.Dir(changed.Path)]
		isGo := strings.HasSuffix(name, ".go") && !inTestdata(changed.Path, p)
		switch {
		case name == "go.sum" || name == "go.work.sum" || name == "modules.txt":
		case (name == "go.mod" || name == "go.work") && !inTestdata(changed.Path, prog.packageBelow(changed.Path)):
			prog.markModuleFile(changed)
		case isGo && (p == nil || slices.Contains(p.IgnoredGoFiles, name)):
			if _, err := os.Stat(changed.Path); err == nil {
				unseen = append(unseen, changed.Path)
			}
		case isGo && p.isLocal():
			goFiles[p] = append(goFiles[p], changed)
		case p != nil && (isGo || compiledExtensions[filepath.Ext(name)]):
			p.change = changeOfFile(changed.Path)
		default:
			data = append(data, changed.Path)
		}
	}
	for p, changed := range goFiles {
		prog.markDeclarations(p, changed)
	}
	prog.markData(data)
	return unseen
}

var compiledExtensions = map[string]bool{".c": true, ".cc": true, ".cpp": true, ".h": true, ".m": true, ".s": true, ".S": true, ".syso": true}

// inTestdata holds for a file below a testdata folder, unless it belongs to a listed package.
func inTestdata(path string, p *pkg) bool {
	return p == nil && strings.Contains(filepath.ToSlash(path), "/testdata/")
}

// packageBelow returns some listed package of the module that a go.mod or go.work describes.
func (prog *program) packageBelow(moduleFile string) *pkg {
	for _, p := range prog.all {
		if p.isLocal() && isInside(p.Dir, filepath.Dir(moduleFile)) {
			return p
		}
	}
	return nil
}

// markDeclarations compares all of a package's changed files at once, so that moving code among them is no change.
func (prog *program) markDeclarations(p *pkg, changed []changedFile) {
	prog.parse([]*pkg{p})
	var before []*declaration
	isChanged := map[string]bool{}
	for _, each := range changed {
		isChanged[each.Path] = true
		old, _ := parseSource(token.NewFileSet(), each.Path, []byte(each.Before))
		// Under another constraint, the file may be new to this build.
		isRetagged := func(f *file) bool { return f.path == each.Path && constraintOf(f.syntax) != constraintOf(old.syntax) }
		if !slices.ContainsFunc(p.files, isRetagged) {
			before = append(before, old.declarations...)
		}
	}
	unmatched := map[string]int{}
	for _, d := range before {
		unmatched[d.digest]++
	}
	now := map[string]*declaration{}
	for _, d := range p.declarations() {
		now[d.name] = d
		if !isChanged[d.file.path] {
			continue
		}
		if unmatched[d.digest]--; unmatched[d.digest] < 0 {
			d.change = &change{d.name, d.file.path, d.line}
		}
	}
	for _, d := range filter(before, func(d *declaration) bool { return unmatched[d.digest] > 0 }) {
		removal := &change{Name: d.name, File: d.file.path}
		switch {
		case d.kind == method && now[d.name] == nil && now[d.receiver] != nil:
			now[d.receiver].change = removal
		case d.name == "TestMain" && now[d.name] == nil, d.runsUnnamed() && d.file.isTest():
			p.testChange = removal
		case d.runsUnnamed():
			p.change = removal
		case now[d.name] == nil && len(d.defines) > 0:
			// Code that still names it no longer builds.
			prog.removed[d.defines[0].Name], p.hasRemovals = removal, true
		}
	}
	if p.syntaxError != nil {
		p.change = changeOfFile(changed[0].Path)
	}
}

// runsUnnamed holds for code that runs when the program starts, and that nothing can refer to.
func (d *declaration) runsUnnamed() bool {
	calls := false
	if d.kind == variable && d.name == "_" {
		// A conversion such as (*T)(nil) has no name.
		d.eachStartingCall(func(call *ast.CallExpr) { calls = calls || calleeName(call).Name != "" })
	}
	return calls || d.kind == initializer
}

// eachStartingCall visits the calls, and conversions, that a variable's initialization makes.
func (d *declaration) eachStartingCall(visit func(*ast.CallExpr)) {
	d.inspect(func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok {
			visit(call)
		}
		_, isFunction := node.(*ast.FuncLit)
		return !isFunction
	})
}

func (p *pkg) declarations() []*declaration {
	var all []*declaration
	for _, f := range p.files {
		all = append(all, f.declarations...)
	}
	return all
}

// markModuleFile takes a line about a module as a change of that module, and any other as a change of all below the file.
func (prog *program) markModuleFile(changed changedFile) {
	text, _ := os.ReadFile(changed.Path)
	before, now := directivesIn(changed.Before), directivesIn(string(text))
	for _, pair := range [][2]map[directive]bool{{before, now}, {now, before}} {
		for line := range pair[0] {
			if pair[1][line] {
				continue
			}
			for _, p := range prog.all {
				if line.affects(p, filepath.Dir(changed.Path)) {
					p.change = &change{Name: strings.TrimSpace(line.verb + " " + line.subject), File: changed.Path}
				}
			}
		}
	}
}

// A directive is a line of a go.mod or a go.work: require, example.com/pool, v1.2.0.
type directive struct{ verb, subject, rest string }

func (line directive) affects(p *pkg, root string) bool {
	switch line.verb {
	case "require", "replace", "exclude":
		return p.Module != nil && p.Module.Path == line.subject
	case "retract", "tool", "ignore":
		return false
	}
	return p.isLocal() && isInside(p.Module.Dir, root)
}

func directivesIn(text string) map[directive]bool {
	lines := map[directive]bool{}
	var block []string
	for _, line := range strings.Split(text, "\n") {
		code, _, _ := strings.Cut(line, "//")
		words := strings.Fields(code)
		switch {
		case len(words) == 0:
		case words[len(words)-1] == "(":
			block = words[:1]
		case words[0] == ")":
			block = nil
		default:
			words = concat(block, words, []string{""})
			lines[directive{words[0], strings.Trim(words[1], `"`), strings.Join(words[2:], " ")}] = true
		}
	}
	return lines
}

// linkingChanges returns the packages whose test binaries hold any changed code.
func (prog *program) linkingChanges() []*pkg {
	holdsChange := func(p *pkg, inTests bool) bool {
		isChanged := func(d *declaration) bool { return d.change != nil && d.file.isTest() == inTests }
		return slices.ContainsFunc(p.declarations(), isChanged)
	}
	links := map[*pkg]bool{}
	anyLinks := func(importPaths []string) bool {
		return slices.ContainsFunc(prog.imported(importPaths), func(p *pkg) bool { return links[p] })
	}
	for _, p := range prog.linkedBy(prog.matched) {
		links[p] = p.change != nil || p.hasRemovals || holdsChange(p, false) || anyLinks(p.Imports)
	}
	return filter(prog.matched, func(p *pkg) bool {
		return p.hasTests() && (links[p] || p.testChange != nil || holdsChange(p, true) || anyLinks(p.testImports()))
	})
}
