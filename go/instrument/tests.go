package main

import (
	"fmt"
	"go/ast"
	"go/doc"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Names that no program uses.
const (
	ownPrefix     = "_flakelens"
	hookName      = ownPrefix + "Hook"
	parameterName = ownPrefix + "T"
)

// announceTests makes each top-level test, fuzz test and Example tell the hook that it begins.
func announceTests(file *sourceFile, m *manifest) {
	runs := map[string]bool{}
	for _, example := range doc.Examples(file.syntax) {
		runs["Example"+example.Name] = example.Output != "" || example.EmptyOutput
	}
	for _, declaration := range file.syntax.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok || f.Recv != nil || f.Body == nil {
			continue
		}
		name, id, start := f.Name.Name, len(m.Tests)+len(m.Examples), file.offset(f.Body.Lbrace)+1
		if runs[name] {
			file.insert(noSite, start, fmt.Sprintf("defer %s.BeginExample(%q, %d)();", hookName, name, id))
			m.Examples = append(m.Examples, name)
		} else if isTest(f, "Test", "T") || isTest(f, "Fuzz", "F") {
			file.insert(noSite, start, fmt.Sprintf("%s.Begin(%s, %q, %d);", hookName, nameParameter(file, f), name, id))
			m.Tests = append(m.Tests, name)
		}
	}
}

// nameParameter gives the test's parameter a name if it has none.
func nameParameter(file *sourceFile, test *ast.FuncDecl) string {
	parameter := test.Type.Params.List[0]
	switch {
	case len(parameter.Names) == 0:
		file.insert(noSite, file.offset(parameter.Pos()), parameterName+" ")
	case parameter.Names[0].Name == "_":
		file.replace(noSite, parameter.Pos(), parameter.Names[0].End(), parameterName)
	default:
		return parameter.Names[0].Name
	}
	return parameterName
}

// isTest follows the rule in `go help testfunc`.
func isTest(f *ast.FuncDecl, prefix, parameterType string) bool {
	rest, ok := strings.CutPrefix(f.Name.Name, prefix)
	if !ok || f.Type.Params.NumFields() != 1 {
		return false
	}
	next, _ := utf8.DecodeRuneInString(rest)
	pointer, ok := f.Type.Params.List[0].Type.(*ast.StarExpr)
	return ok && !unicode.IsLower(next) && lastName(pointer.X) == parameterType
}

// findAllocationCounts keeps the hook's own allocations out of testing.AllocsPerRun.
func findAllocationCounts(f *finder, node ast.Node) {
	if call, name := f.callOf(node); name == "testing.AllocsPerRun" && len(call.Args) == 2 {
		f.file.passCallee(noSite, call, f.hook+".Unobserved(")
	}
}
