package main

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"slices"
)

// noSite marks an edit that no site needs, and that a patch therefore leaves out.
const noSite = -1

// An edit replaces the bytes from from to to. No edit changes the line of what follows it.
type edit struct {
	site     int
	from, to int
	parts    []part
	role     role
	span     int  // of what it wraps, which orders the edits at one offset
	moves    bool // the bytes, with their own edits, are written elsewhere
	serial   int
}

// A part is text, or else a range of the file.
type part struct {
	text     string
	from, to int
}

type role int

const (
	closes role = iota
	opens
	replaces
)

const wholeStatement = math.MaxInt32

func (f *sourceFile) add(e edit) {
	e.serial = len(f.edits)
	f.edits = append(f.edits, e)
}

// insert puts text at an offset, ahead of what wraps an expression there.
func (f *sourceFile) insert(site, offset int, text string) {
	f.add(edit{site: site, from: offset, to: offset, parts: []part{{text: text}}, role: opens, span: wholeStatement})
}

// insertAfter puts text at an offset, after what wraps an expression that ends there.
func (f *sourceFile) insertAfter(site, offset int, text string) {
	f.add(edit{site: site, from: offset, to: offset, parts: []part{{text: text}}, role: closes, span: wholeStatement})
}

func (f *sourceFile) wrap(site int, node ast.Node, opening, closing string) {
	from, to := f.offset(node.Pos()), f.offset(node.End())
	f.add(edit{site: site, from: from, to: from, parts: []part{{text: opening}}, role: opens, span: to - from})
	f.add(edit{site: site, from: to, to: to, parts: []part{{text: closing}}, role: closes, span: to - from})
}

// replace keeps the line breaks of what it replaces, so text must end where one may follow.
func (f *sourceFile) replace(site int, from, to token.Pos, text string) {
	f.add(f.replacement(site, f.offset(from), f.offset(to), text))
}

func (f *sourceFile) replacement(site, from, to int, text string) edit {
	breaks := bytes.Repeat([]byte("\n"), bytes.Count(f.text[from:to], []byte("\n")))
	return edit{site: site, from: from, to: to, parts: []part{{text: text + string(breaks)}}, role: replaces}
}

// move leaves opening and closing in place of a node, and gives the part that writes the node elsewhere.
func (f *sourceFile) move(site int, node ast.Node, opening, closing string) part {
	e := f.replacement(site, f.offset(node.Pos()), f.offset(node.End()), opening)
	e.parts, e.moves = append(e.parts, part{text: closing}), true
	f.add(e)
	return part{from: e.from, to: e.to}
}

// passCallee turns f(a, b) into opening f, a, b).
func (f *sourceFile) passCallee(site int, call *ast.CallExpr, opening string) {
	f.wrap(site, call, opening, "")
	f.replace(site, call.Lparen, call.Lparen+1, ", ")
}

func (f *sourceFile) importAfterPackageClause(name, path string) {
	f.insertAfter(noSite, f.offset(f.syntax.Name.End()), fmt.Sprintf(";import %s %q", name, path))
}

func (f *sourceFile) rewritten() []byte {
	slices.SortFunc(f.edits, compareEdits)
	var out bytes.Buffer
	f.render(&out, 0, len(f.text), f.edits)
	return out.Bytes()
}

func compareEdits(a, b edit) int {
	if a.from != b.from {
		return cmp.Compare(a.from, b.from)
	}
	if a.role != b.role {
		return cmp.Compare(a.role, b.role)
	}
	outerFirst := cmp.Compare(b.span, a.span)
	if outerFirst == 0 {
		outerFirst = cmp.Compare(a.serial, b.serial)
	}
	if a.role == closes {
		return -outerFirst
	}
	return outerFirst
}

func (f *sourceFile) render(out *bytes.Buffer, from, to int, edits []edit) {
	moved := slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !e.moves })
	for _, e := range edits {
		if slices.ContainsFunc(moved, func(m edit) bool { return e.liesIn(m.from, m.to) }) {
			continue
		}
		out.Write(f.text[from:e.from])
		from = e.to
		for _, p := range e.parts {
			out.WriteString(p.text)
			if p.to > p.from {
				f.render(out, p.from, p.to, slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return !e.liesIn(p.from, p.to) }))
			}
		}
	}
	out.Write(f.text[from:to])
}

// liesIn is false of the edit that moves the range itself.
func (e edit) liesIn(from, to int) bool {
	return from <= e.from && e.to <= to && !(e.moves && e.from == from && e.to == to)
}
