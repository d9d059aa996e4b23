package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

type declarationKind int

const (
	function declarationKind = iota
	method
	typeName
	constant
	variable
	// initializer is an init function, or an import made for its effect.
	initializer
	// ginkgoNode is a container or a spec, without the nodes inside it.
	ginkgoNode
)

// A declaration is the smallest piece of code that counts as changed or as reached.
type declaration struct {
	kind declarationKind
	// name is for people: Submit, Pool.Close.
	name string
	// receiver is the name of a method's type.
	receiver string
	syntax   ast.Node
	// above is set for a constant that depends on its place in a group. It is the group, down to the constant.
	above ast.Node
	// defines are the names that it declares.
	defines []*ast.Ident
	file    *file
	line    int
	// inner are the Ginkgo nodes inside it, which are declarations of their own.
	inner  []ast.Node
	embeds bool
	// digest is blind to comments, layout and position.
	digest string
	change *change
}

var ginkgoNodeName = regexp.MustCompile(`^[FPX]?(Describe|Context|When|It|Specify|DescribeTable|DescribeTableSubtree)$`)

func declarationsOf(fset *token.FileSet, f *file, text []byte) []*declaration {
	var all []*declaration
	var add func(d *declaration, doc *ast.CommentGroup, digested ast.Node)
	add = func(d *declaration, doc *ast.CommentGroup, digested ast.Node) {
		d.file, d.line = f, fset.PositionFor(d.syntax.Pos(), false).Line
		if (d.kind == variable || d.kind == ginkgoNode) && f.isTest() && importsAny(f.syntax, "onsi/ginkgo") {
			d.inner = ginkgoNodesIn(d.syntax)
		}
		directives := directivesOf(doc)
		d.embeds = strings.Contains(directives, "//go:embed")
		d.digest = digestOf(f.syntax, directives, textOf(fset, text, digested, d.inner))
		all = append(all, d)
		for _, node := range d.inner {
			add(&declaration{kind: ginkgoNode, name: ginkgoTitle(node.(*ast.CallExpr)), syntax: node}, nil, node)
		}
	}
	for _, decl := range f.syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			add(ofFunction(decl), decl.Doc, decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if d, doc, digested := ofSpec(decl, spec); d != nil {
					add(d, doc, digested)
				}
			}
		}
	}
	return all
}

func ofFunction(decl *ast.FuncDecl) *declaration {
	d := &declaration{kind: function, name: decl.Name.Name, syntax: decl, defines: []*ast.Ident{decl.Name}}
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		ast.Inspect(decl.Recv.List[0].Type, func(node ast.Node) bool {
			if name, ok := node.(*ast.Ident); ok && d.receiver == "" {
				d.receiver = name.Name
			}
			return true
		})
		d.kind, d.name = method, d.receiver+"."+d.name
	} else if d.name == "init" {
		d.kind = initializer
	}
	return d
}

// ofSpec also returns the comments and the code that decide what the spec means.
func ofSpec(group *ast.GenDecl, spec ast.Spec) (*declaration, *ast.CommentGroup, ast.Node) {
	switch spec := spec.(type) {
	case *ast.ImportSpec:
		if spec.Name != nil && spec.Name.Name == "_" && spec.Path.Value != `"embed"` {
			return &declaration{kind: initializer, name: "import " + spec.Path.Value, syntax: spec}, nil, spec
		}
		// A cgo file's C code is the comment on this import.
		if spec.Path.Value == `"C"` && group.Doc != nil {
			asCode := &ast.CommentGroup{List: []*ast.Comment{{Text: "//go:" + group.Doc.Text()}}}
			return &declaration{kind: initializer, name: `import "C"`, syntax: spec}, asCode, spec
		}
	case *ast.TypeSpec:
		return &declaration{kind: typeName, name: spec.Name.Name, syntax: spec, defines: []*ast.Ident{spec.Name}}, nil, spec
	case *ast.ValueSpec:
		d := &declaration{kind: variable, name: spec.Names[0].Name, syntax: spec, defines: spec.Names}
		if group.Tok == token.VAR && spec.Doc == nil {
			return d, group.Doc, spec
		} else if group.Tok == token.VAR {
			return d, spec.Doc, spec
		}
		d.kind = constant
		if dependsOnPlace(spec) {
			// Its value comes from the lines above it, and those below cannot change it.
			above := &ast.GenDecl{TokPos: group.Pos(), Tok: token.CONST}
			for _, each := range group.Specs {
				if above.Specs = append(above.Specs, each); each == spec {
					break
				}
			}
			d.above = above
			return d, nil, above
		}
		return d, nil, spec
	}
	return nil, nil, nil
}

// dependsOnPlace holds for a constant that uses iota, or repeats the expression above it.
func dependsOnPlace(spec *ast.ValueSpec) bool {
	found := len(spec.Values) == 0
	ast.Inspect(spec, func(node ast.Node) bool {
		if name, ok := node.(*ast.Ident); ok && name.Name == "iota" {
			found = true
		}
		return true
	})
	return found
}

// inspect visits the declaration's own code.
func (d *declaration) inspect(visit func(ast.Node) bool) {
	root := d.syntax
	if d.above != nil {
		root = d.above
	}
	next := 0
	ast.Inspect(root, func(node ast.Node) bool {
		if next < len(d.inner) && node == d.inner[next] {
			next++
			return false
		}
		return node != nil && visit(node)
	})
}

// ginkgoNodesIn returns the outermost nodes below root, in order.
func ginkgoNodesIn(root ast.Node) []ast.Node {
	var nodes []ast.Node
	ast.Inspect(root, func(node ast.Node) bool {
		call, ok := node.(*ast.CallExpr)
		if !ok || node == root || len(call.Args) < 2 || !ginkgoNodeName.MatchString(calleeName(call).Name) {
			return true
		}
		nodes = append(nodes, call)
		return false
	})
	return nodes
}

func ginkgoTitle(call *ast.CallExpr) string {
	text, _ := stringOf(call.Args[0])
	return fmt.Sprintf("%s(%q)", calleeName(call).Name, text)
}
