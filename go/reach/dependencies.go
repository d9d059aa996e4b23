package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
)

// A methodShape is as much of a method's type as its syntax shows.
type methodShape struct {
	name            string
	params, results int
}

// A summary says which of the user's methods a dependency's file might call. Its functions are not followed.
type summary struct {
	// interfaceMethods are those of every interface that it declares.
	interfaceMethods []methodShape
	// reflectedNames are asked for by name, as go-cmp asks for Equal.
	reflectedNames []string
	// reflectsAny is set where it can call any exported method, as a template can.
	reflectsAny bool
}

func parseDependency(fset *token.FileSet, path string, text []byte) *file {
	syntax, _ := parser.ParseFile(fset, path, text, parser.SkipObjectResolution)
	f := &file{path: path, syntax: syntax}
	usesReflect := importsAny(syntax, `"reflect"`)
	ast.Inspect(syntax, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.InterfaceType:
			for _, method := range node.Methods.List {
				if signature, ok := method.Type.(*ast.FuncType); ok && len(method.Names) == 1 {
					shape := methodShape{method.Names[0].Name, signature.Params.NumFields(), signature.Results.NumFields()}
					f.summary.interfaceMethods = append(f.summary.interfaceMethods, shape)
				}
			}
		case *ast.CallExpr:
			if !usesReflect || len(node.Args) != 1 || !findsMethod(calleeName(node).Name) {
				break
			}
			if name, ok := stringOf(node.Args[0]); ok {
				f.summary.reflectedNames = append(f.summary.reflectedNames, name)
			} else {
				f.summary.reflectsAny = true
			}
		}
		return true
	})
	for _, decl := range syntax.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok {
			function.Body = nil
		}
	}
	return f
}

// findsMethod holds for the functions of package reflect that give a method to call.
func findsMethod(name string) bool { return name == "Method" || name == "MethodByName" }

func (p *pkg) reflectsAny() bool {
	// It leaves the calls to text/template.
	return p.ImportPath == "html/template" || slices.ContainsFunc(p.files, func(f *file) bool { return f.summary.reflectsAny })
}
