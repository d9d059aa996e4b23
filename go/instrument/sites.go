package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"strings"
)

// kinds look at each node for the sites that have a value. Those for delays and holds are in statements.go.
var kinds = []func(*finder, ast.Node){
	findSelect,
	findMapOrder,
	findRandom,
	findClock,
	findLimit,
	findAllocationCounts,
}

// src/loop/choices/model.ts describes the fields.
type site struct {
	ID         int          `json:"id"`
	Key        uint64       `json:"key"`
	File       string       `json:"file"`
	Package    string       `json:"package"`
	Line       int          `json:"line"`
	Position   string       `json:"position"`
	Func       string       `json:"func"`
	Statement  string       `json:"statement"`
	Ordinal    int          `json:"ordinal"`
	Index      int          `json:"index,omitempty"`
	Operation  string       `json:"operation"`
	Expression string       `json:"expression,omitempty"`
	Operand    string       `json:"operand,omitempty"`
	Enters     []string     `json:"enters,omitempty"`
	Cases      []selectCase `json:"cases,omitempty"`
	InTest     bool         `json:"inTest,omitempty"`
	Redundant  bool         `json:"redundant,omitempty"`

	offset int // where a patch can insert a statement
}

// A finder walks one file in source order.
type finder struct {
	file     *sourceFile
	unit     *unit
	manifest *manifest
	hook     string                // the name under which the file imports it
	numbers  map[uint64]uint64     // in a patch, what stands for each key
	entries  map[types.Object]bool // functions that go statements start

	inTest      bool
	gotoTargets map[string]bool
	wanted      map[ast.Stmt][]int // the requested lines, by the statement that each names
	function    string
	seen        map[[2]string]int // how often each function has held each statement so far
	leadIn      map[token.Pos]int // by a body's opening, its inside site
	anchor      *anchor           // of the statement that is being walked
	ancestors   []ast.Node        // of the node that is being looked at, up to that statement

	isInChoiceOfCases bool // whether it is in the head of a select's case that has rivals
}

// An anchor identifies a statement in a way that survives edits elsewhere.
type anchor struct {
	text     string
	ordinal  int
	line     int
	labelled ast.Stmt // the statement with its labels
	operand  string
	sites    map[string]int // how many it has so far, by position
}

func findSites(f *finder) {
	defer f.dropUnwantedEdits()
	f.inTest = f.file.isTest || f.file.imports("testing")
	f.gotoTargets = gotoTargets(f.file.syntax)
	f.wanted = wantedStatements(f.file, f.unit.Lines[filepath.Base(f.file.path)])
	f.seen, f.leadIn = map[[2]string]int{}, map[token.Pos]int{}
	for _, declaration := range f.file.syntax.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Body == nil || mustNotCall(d) {
				continue
			}
			f.function = nameOf(d)
			if f.entries[f.unit.info.Defs[d.Name]] {
				f.inside(f.anchorOf(d, d.Body.Lbrace), d.Body.Lbrace, "go")
			}
			f.visitList(d.Body.Lbrace, d.Body.List)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok && d.Tok == token.VAR {
					f.function = "var " + value.Names[0].Name
					f.descend(f.anchorOf(value, value.End()), value)
				}
			}
		}
	}
}

// descend shows the kinds each node of a statement, and visits the statement lists in it.
func (f *finder) descend(a *anchor, root ast.Node) {
	outerAnchor, outerAncestors := f.anchor, f.ancestors
	f.anchor, f.ancestors = a, nil
	ast.Inspect(root, func(node ast.Node) bool {
		switch n := node.(type) {
		case nil:
			f.ancestors = f.ancestors[:len(f.ancestors)-1]
			return false
		case *ast.BlockStmt:
			if !holdsClauses(n) {
				f.visitList(n.Lbrace, n.List)
				return false
			}
		case *ast.CaseClause:
			for _, expression := range n.List {
				f.descend(a, expression)
			}
			f.visitList(n.Colon, n.Body)
			return false
		case *ast.CommClause:
			f.visitCommClause(n)
			return false
		case ast.Expr:
			if f.isConstant(n) {
				return false
			}
		}
		for _, find := range kinds {
			if f.unit.Depth != depthNone {
				find(f, node)
			}
		}
		f.ancestors = append(f.ancestors, node)
		return true
	})
	f.anchor, f.ancestors = outerAnchor, outerAncestors
}

// parent leaves out parentheses. It is nil for the statement itself.
func (f *finder) parent() ast.Node { return f.ancestor(1) }

func (f *finder) ancestor(up int) ast.Node {
	for index := len(f.ancestors) - 1; index >= 0; index-- {
		if _, isParen := f.ancestors[index].(*ast.ParenExpr); !isParen {
			if up--; up == 0 {
				return f.ancestors[index]
			}
		}
	}
	return nil
}

func (f *finder) anchorOf(node ast.Node, end token.Pos) *anchor {
	text := f.file.textUpTo(node, end)
	key := [2]string{f.function, text}
	f.seen[key]++
	return &anchor{text: text, ordinal: f.seen[key] - 1, line: f.file.line(node.Pos()), sites: map[string]int{}}
}

// add gives the new site, which stays valid until the next is added.
func (f *finder) add(a *anchor, position, operation string) *site {
	if operation == "" {
		operation = "statement"
	}
	id := len(f.manifest.Sites)
	f.manifest.Sites = append(f.manifest.Sites, site{
		ID: id, Key: f.unit.keyOf(id), File: f.file.path, Package: f.unit.ImportPath, Line: a.line, Position: position,
		Func: f.function, Statement: a.text, Ordinal: a.ordinal, Index: a.sites[position], Operation: operation, InTest: f.inTest,
	})
	a.sites[position]++
	return &f.manifest.Sites[id]
}

// addValue adds a site about one expression. No delay needs to be tried there, since its statement has a site.
func (f *finder) addValue(position string, node, named ast.Node) *site {
	s := f.add(f.anchor, position, "")
	s.Line, s.Expression, s.Redundant = f.file.line(node.Pos()), f.file.textOf(named), true
	return s
}

// call is the opening of a call of the hook about a site: `hook.Then(71, `.
func (f *finder) call(function string, s *site) string {
	return fmt.Sprintf("%s.%s(%d, ", f.hook, function, f.keyOf(s))
}

func (f *finder) keyOf(s *site) uint64 {
	if f.numbers != nil {
		return f.numbers[s.Key]
	}
	return s.Key
}

// variable is a name that is free in the site's function.
func (s *site) variable(role string) string { return fmt.Sprintf("%s%s%d", ownPrefix, role, s.ID) }

// takeLabels removes a statement's labels, for an edit that puts the statement in a block, and gives their text.
// That cannot be done where a goto would then jump into the block.
func (f *finder) takeLabels(s *site) (labels string) {
	for _, labelled := range labelsOf(f.anchor.labelled) {
		labels += labelled.Label.Name + ": "
		f.file.replace(s.ID, labelled.Pos(), labelled.Colon+1, "")
	}
	return labels
}

func (f *finder) mayTakeLabels() bool {
	for _, labelled := range labelsOf(f.anchor.labelled) {
		if f.gotoTargets[labelled.Label.Name] {
			return false
		}
	}
	return true
}

// mustNotCall reports a directive under which the compiler forbids or limits calls.
func mustNotCall(f *ast.FuncDecl) bool {
	if f.Doc == nil {
		return false
	}
	for _, comment := range f.Doc.List {
		for _, directive := range []string{"nosplit", "systemstack", "nowritebarrier", "uintptrkeepalive"} {
			if strings.HasPrefix(comment.Text, "//go:"+directive) {
				return true
			}
		}
	}
	return false
}
