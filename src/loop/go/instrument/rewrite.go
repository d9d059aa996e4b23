package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Names that no program uses.
const (
	hookName      = "_flakelensHook"
	parameterName = "_flakelensT"
)

type insertion struct {
	offset int
	text   string
}

func hookCall(s site) insertion {
	call := fmt.Sprintf("%s.At(%d)", hookName, s.ID)
	switch s.Position {
	case "after":
		return insertion{s.Offset, ";" + call}
	case "deferred":
		return insertion{s.Offset, ";defer " + call}
	}
	return insertion{s.Offset, call + ";"}
}

// announceTests makes each top-level test tell the hook that it begins.
func announceTests(file *sourceFile, res *response) (edits []insertion) {
	for _, declaration := range file.syntax.Decls {
		test, ok := declaration.(*ast.FuncDecl)
		if !ok || !isTest(test) {
			continue
		}
		parameter, name := test.Type.Params.List[0], parameterName
		switch {
		case len(parameter.Names) == 0:
			edits = append(edits, insertion{file.offset(parameter.Pos()), name + " "})
		case parameter.Names[0].Name == "_":
			edits = append(edits, insertion{file.offset(parameter.Names[0].End()), name[1:]})
		default:
			name = parameter.Names[0].Name
		}
		call := fmt.Sprintf("%s.Begin(%s, %q, %d);", hookName, name, test.Name.Name, len(res.Tests))
		edits = append(edits, insertion{file.offset(test.Body.Lbrace) + 1, call})
		res.Tests = append(res.Tests, test.Name.Name)
	}
	return edits
}

// isTest follows the rule in `go help testfunc`.
func isTest(f *ast.FuncDecl) bool {
	if f.Recv != nil || f.Body == nil || !strings.HasPrefix(f.Name.Name, "Test") || f.Type.Params.NumFields() != 1 {
		return false
	}
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(f.Name.Name, "Test"))
	pointer, ok := f.Type.Params.List[0].Type.(*ast.StarExpr)
	return ok && !unicode.IsLower(next) && lastName(pointer.X) == "T"
}

func rewrite(file *sourceFile, hookPath string, edits []insertion) []byte {
	edits = append(edits, insertion{file.offset(file.syntax.Name.End()), fmt.Sprintf(";import %s %q", hookName, hookPath)})
	sort.SliceStable(edits, func(a, b int) bool { return edits[a].offset < edits[b].offset })
	var out bytes.Buffer
	copied := 0
	for _, edit := range edits {
		out.Write(file.text[copied:edit.offset])
		out.WriteString(edit.text)
		copied = edit.offset
	}
	out.Write(file.text[copied:])
	return out.Bytes()
}
