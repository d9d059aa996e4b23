package main

import (
	"go/ast"
	"go/build/constraint"
	"go/doc"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

type test struct {
	// Name is as `go test` prints it. A testify suite's method follows the test that runs the suite.
	Name string `json:"name"`
	// Kind is test, example, fuzz, suite-method or ginkgo, which is the test that runs the specs.
	Kind   string `json:"kind"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Digest string `json:"digest"`
	// Reaches is the nearest change, Distance references away. 0 is the test itself.
	Reaches  *change `json:"reaches,omitempty"`
	Distance int     `json:"distance"`
	// SpecsAt are the Ginkgo containers and specs that reach a change, where not all do.
	SpecsAt []place `json:"specsAt,omitempty"`
	// OrderedAt are the Ginkgo containers whose specs need each other.
	OrderedAt []place `json:"orderedAt,omitempty"`

	function    *declaration
	suiteMethod types.Object
}

type place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// An excludedTest is in a file that this build leaves out.
type excludedTest struct {
	Name string `json:"name"`
	File string `json:"file"`
	// Constraint is that of the //go:build line. Without one, the file's name is for another system.
	Constraint string `json:"constraint,omitempty"`
}

const suitePackage = "github.com/stretchr/testify/suite"

func (p *pkg) importsSuite() bool {
	return p.isLocal() && slices.ContainsFunc(p.testImports(), func(path string) bool { return withoutVariant(path) == suitePackage })
}

func (prog *program) testsOf(p *pkg) []*test {
	if !p.isLocal() {
		return nil
	}
	files := filter(p.files, (*file).isTest)
	if p.files == nil {
		files = prog.readTestFiles(p)
	}
	tests := []*test{}
	for _, f := range files {
		for _, t := range testsIn(f) {
			if methods := prog.suiteMethodsOf(p, t); len(methods) > 0 {
				tests = append(tests, methods...)
			} else {
				tests = append(tests, t)
			}
		}
	}
	markGinkgoHost(files, tests)
	for _, host := range filter(tests, func(t *test) bool { return t.Kind == "ginkgo" }) {
		host.OrderedAt = prog.orderedContainers(files)
	}
	return tests
}

// markGinkgoHost covers a suite that a helper runs: where there are specs and no test names RunSpecs, any test may.
func markGinkgoHost(files []*file, tests []*test) {
	hasSpecs := func(f *file) bool {
		return slices.ContainsFunc(f.declarations, func(d *declaration) bool { return d.kind == ginkgoNode })
	}
	if !slices.ContainsFunc(files, hasSpecs) || slices.ContainsFunc(tests, func(t *test) bool { return t.Kind == "ginkgo" }) {
		return
	}
	for _, t := range filter(tests, func(t *test) bool { return t.Kind == "test" }) {
		t.Kind = "ginkgo"
	}
}

func (prog *program) orderedContainers(files []*file) (places []place) {
	isOrdered := func(argument ast.Expr) bool { return calleeName(&ast.CallExpr{Fun: argument}).Name == "Ordered" }
	for _, f := range files {
		ast.Inspect(f.syntax, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && slices.ContainsFunc(call.Args, isOrdered) {
				places = append(places, prog.placeOf(call))
			}
			return true
		})
	}
	return places
}

// placeOf is the line of the opening parenthesis, by which Ginkgo knows a node.
func (prog *program) placeOf(call *ast.CallExpr) place {
	at := prog.fset.PositionFor(call.Lparen, false)
	return place{at.Filename, at.Line}
}

func testsIn(f *file) []*test {
	// An example runs only if it says what it prints.
	examples := map[string]bool{}
	for _, example := range doc.Examples(f.syntax) {
		examples["Example"+example.Name] = example.Output != "" || example.EmptyOutput
	}
	var tests []*test
	for _, d := range filter(f.declarations, func(d *declaration) bool { return d.kind == function }) {
		var kind string
		switch decl := d.syntax.(*ast.FuncDecl); {
		case hasTestName(d.name, "Test") && takesOnly(decl, "T"):
			kind = "test"
			if len(d.callsOf("RunSpecs", "RunSpecsWithDefaultAndCustomReporters", "RunSpecsWithCustomReporters")) > 0 {
				kind = "ginkgo"
			}
		case hasTestName(d.name, "Fuzz") && takesOnly(decl, "F"):
			kind = "fuzz"
		case examples[d.name]:
			kind = "example"
		default:
			continue
		}
		tests = append(tests, &test{Name: d.name, Kind: kind, File: f.path, Line: d.line, Digest: d.digest, function: d})
	}
	return tests
}

// hasTestName follows `go help test`: TestFoo and Test_foo are tests, and Testify is none.
func hasTestName(name, prefix string) bool {
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(name, prefix))
	return strings.HasPrefix(name, prefix) && !unicode.IsLower(next)
}

// takesOnly reports whether the one parameter is a *testing.T, for "T".
func takesOnly(decl *ast.FuncDecl, typeName string) bool {
	if decl.Type.Params.NumFields() != 1 {
		return false
	}
	pointer, ok := decl.Type.Params.List[0].Type.(*ast.StarExpr)
	return ok && calleeName(&ast.CallExpr{Fun: pointer.X}).Name == typeName
}

func (d *declaration) callsOf(names ...string) []*ast.CallExpr {
	var calls []*ast.CallExpr
	d.inspect(func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && slices.Contains(names, calleeName(call).Name) {
			calls = append(calls, call)
		}
		return true
	})
	return calls
}

// suiteMethodsOf splits a test that only runs one testify suite, once. Any other stays whole.
func (prog *program) suiteMethodsOf(p *pkg, host *test) []*test {
	runs := host.function.callsOf("Run")
	if p.info == nil || len(runs) != 1 || len(runs[0].Args) != 2 {
		return nil
	}
	callee, suite := p.info.Uses[calleeName(runs[0])], p.info.TypeOf(runs[0].Args[1])
	isStatement := func(statement ast.Stmt) bool {
		expression, ok := statement.(*ast.ExprStmt)
		return ok && expression.X == runs[0]
	}
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != suitePackage || suite == nil || types.IsInterface(suite) ||
		!slices.ContainsFunc(host.function.syntax.(*ast.FuncDecl).Body.List, isStatement) {
		return nil
	}
	var tests []*test
	methods := types.NewMethodSet(suite)
	for i := 0; i < methods.Len(); i++ {
		object := methods.At(i).Obj()
		if !strings.HasPrefix(object.Name(), "Test") {
			continue
		}
		at := prog.fset.PositionFor(object.Pos(), false)
		t := &test{Name: host.Name + "/" + object.Name(), Kind: "suite-method", File: at.Filename, Line: at.Line}
		t.Digest, t.function, t.suiteMethod = host.Digest, host.function, object
		for _, d := range p.declarations() {
			if d.kind == method && d.defines[0].Pos() == object.Pos() {
				t.Digest = d.digest
			}
		}
		tests = append(tests, t)
	}
	return tests
}

func (prog *program) excludedTestsOf(p *pkg) []excludedTest {
	excluded := []excludedTest{}
	names := filter(p.IgnoredGoFiles, func(name string) bool { return strings.HasSuffix(name, "_test.go") })
	// Errors in these files are not the package's.
	for _, f := range prog.readFiles(&pkg{Dir: p.Dir, Module: p.Module}, names) {
		for _, t := range testsIn(f) {
			excluded = append(excluded, excludedTest{t.Name, filepath.Clean(f.path), constraintOf(f.syntax)})
		}
	}
	return excluded
}

func constraintOf(syntax *ast.File) string {
	for _, group := range syntax.Comments {
		for _, comment := range group.List {
			if expression, err := constraint.Parse(comment.Text); err == nil && comment.Pos() < syntax.Package {
				return expression.String()
			}
		}
	}
	return ""
}
