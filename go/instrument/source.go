package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxTextRunes = 200

type sourceFile struct {
	path        string
	text        []byte
	syntax      *ast.File
	lines       *token.File
	isTest      bool
	isExternal  bool // in the package of external tests
	fromOverlay bool
	types       *types.Package
	edits       []edit
	added       []string // the imports and the constraint that a patch has added
}

// sourceOf follows the user's own overlay.
func (b *build) sourceOf(path string) (source string, replaced bool) {
	if other := b.Overlay[path]; other != "" {
		return other, true
	}
	return path, false
}

func (b *build) parse(u *unit) {
	mode := parser.SkipObjectResolution
	if u.wantsSites {
		mode |= parser.ParseComments
		u.info = &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
		}
	}
	for _, name := range append(u.ownFiles(), u.testFiles()...) {
		file := &sourceFile{path: filepath.Join(u.Dir, name), isTest: strings.HasSuffix(name, "_test.go")}
		file.isExternal = slices.Contains(u.XTestGoFiles, name)
		source, replaced := b.sourceOf(file.path)
		text, err := os.ReadFile(source)
		if err == nil {
			file.syntax, err = parser.ParseFile(b.fileSet, file.path, text, mode)
		}
		if err != nil {
			u.problems = append(u.problems, err.Error())
			continue
		}
		file.text, file.lines, file.fromOverlay = text, b.fileSet.File(file.syntax.Package), replaced
		u.files = append(u.files, file)
	}
}

func (f *sourceFile) offset(pos token.Pos) int { return f.lines.Offset(pos) }

// line ignores //line directives: a site is a place in this file.
func (f *sourceFile) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }

func (f *sourceFile) source(node ast.Node) string {
	return string(f.text[f.offset(node.Pos()):f.offset(node.End())])
}

func (f *sourceFile) isOneLine(node ast.Node) bool { return f.line(node.Pos()) == f.line(node.End()) }

func (f *sourceFile) imports(path string) bool {
	return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"`+path+`"` })
}

func (f *sourceFile) textOf(node ast.Node) string { return f.textUpTo(node, node.End()) }

// textUpTo gives the node's source up to end, on one line and without the bodies of function literals.
func (f *sourceFile) textUpTo(node ast.Node, end token.Pos) string {
	var text strings.Builder
	copied := f.offset(node.Pos())
	ast.Inspect(node, func(n ast.Node) bool {
		if n == nil || n.Pos() >= end {
			return false
		}
		literal, ok := n.(*ast.FuncLit)
		if ok {
			text.Write(f.text[copied:f.offset(literal.Body.Lbrace)])
			text.WriteString("{…}")
			copied = f.offset(literal.End())
		}
		return !ok
	})
	text.Write(f.text[copied:f.offset(end)])
	runes := []rune(strings.Join(strings.Fields(text.String()), " "))
	if len(runes) > maxTextRunes {
		runes = append(runes[:maxTextRunes], '…')
	}
	return string(runes)
}
