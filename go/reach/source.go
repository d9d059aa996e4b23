package main

import (
	"crypto/sha256"
	"encoding/hex"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"hash"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
)

type file struct {
	path   string
	syntax *ast.File
	// isExternal is set in a package's _test package.
	isExternal bool
	// Only the user's own files have declarations, and only a dependency's have a summary.
	declarations []*declaration
	summary      summary
}

func (f *file) isTest() bool { return strings.HasSuffix(f.path, "_test.go") }

func parseSource(fset *token.FileSet, path string, text []byte) (*file, error) {
	syntax, err := parser.ParseFile(fset, path, text, parser.ParseComments|parser.SkipObjectResolution)
	f := &file{path: path, syntax: syntax}
	f.declarations = declarationsOf(fset, f, text)
	return f, err
}

// parse reads the files of packages that have not been read yet.
func (prog *program) parse(packages []*pkg) {
	var group sync.WaitGroup
	workers := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, p := range filter(packages, func(p *pkg) bool { return p.files == nil }) {
		group.Add(1)
		workers <- struct{}{}
		go func(p *pkg) {
			defer func() { <-workers; group.Done() }()
			p.files = prog.readFiles(p, concat(p.GoFiles, p.CgoFiles))
			if p.isLocal() {
				p.files = append(p.files, prog.readTestFiles(p)...)
			}
		}(p)
	}
	group.Wait()
}

func (prog *program) readTestFiles(p *pkg) []*file {
	external := prog.readFiles(p, p.XTestGoFiles)
	for _, f := range external {
		f.isExternal = true
	}
	return append(prog.readFiles(p, p.TestGoFiles), external...)
}

func (prog *program) readFiles(p *pkg, names []string) []*file {
	files := []*file{}
	for _, name := range names {
		path := filepath.Join(p.Dir, name)
		text, err := os.ReadFile(path)
		if err == nil && p.isLocal() {
			var f *file
			f, err = parseSource(prog.fset, path, text)
			files = append(files, f)
		} else if err == nil {
			files = append(files, parseDependency(prog.fset, path, text))
		}
		if p.syntaxError == nil {
			p.syntaxError = err
		}
	}
	return files
}

// typeCheck checks the tests of tested, and all that they import. Errors leave gaps in the result, and no more.
func (prog *program) typeCheck(tested []*pkg) []*pkg {
	linked := prog.linkedBy(tested)
	prog.parse(linked)
	for _, p := range linked {
		p.types = types.NewPackage(p.ImportPath, p.Name)
		if p.ImportPath == "unsafe" {
			p.types = types.Unsafe
			continue
		}
		if p.isLocal() {
			p.info = &types.Info{
				Types:     map[ast.Expr]types.TypeAndValue{},
				Defs:      map[*ast.Ident]types.Object{},
				Uses:      map[*ast.Ident]types.Object{},
				Instances: map[*ast.Ident]types.Instance{},
			}
		}
		p.checker = prog.newChecker(p, p.types)
		check(p.checker, p.files, func(f *file) bool { return !f.isTest() })
	}
	// Test files join their package only now, since they may import packages that import it.
	for _, p := range tested {
		check(p.checker, p.files, func(f *file) bool { return f.isTest() && !f.isExternal })
		external := types.NewPackage(p.ImportPath+"_test", p.Name+"_test")
		check(prog.newChecker(p, external), p.files, func(f *file) bool { return f.isExternal })
	}
	return linked
}

func check(checker *types.Checker, files []*file, wanted func(*file) bool) {
	var syntax []*ast.File
	for _, f := range filter(files, wanted) {
		syntax = append(syntax, f.syntax)
	}
	if len(syntax) > 0 {
		_ = checker.Files(syntax)
	}
}

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func (prog *program) newChecker(p *pkg, into *types.Package) *types.Checker {
	config := &types.Config{
		FakeImportC:      true,
		IgnoreFuncBodies: !p.isLocal(),
		Error:            func(error) {},
		Importer: importerFunc(func(path string) (*types.Package, error) {
			if vendored, ok := p.ImportMap[path]; ok {
				path = withoutVariant(vendored)
			}
			if imported := prog.byPath[path]; imported != nil && imported.types != nil {
				return imported.types, nil
			}
			return nil, os.ErrNotExist
		}),
	}
	return types.NewChecker(config, prog.fset, into, p.info)
}

// digestOf covers the code that p's tests run, apart from the package's test files.
func (prog *program) digestOf(tested *pkg) string {
	sum := sha256.New()
	for _, p := range filter(prog.linkedBy([]*pkg{tested}), (*pkg).isLocal) {
		if p.digest == "" {
			own := sha256.New()
			for _, name := range concat(p.GoFiles, p.CgoFiles) {
				text, _ := os.ReadFile(filepath.Join(p.Dir, name))
				own.Write(text)
			}
			p.digest = shortSum(own)
		}
		sum.Write([]byte(p.digest))
	}
	return shortSum(sum)
}

func shortSum(sum hash.Hash) string { return hex.EncodeToString(sum.Sum(nil)[:8]) }

// stringOf returns the value of a string literal.
func stringOf(node ast.Node) (string, bool) {
	literal, ok := node.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", false
	}
	text, err := strconv.Unquote(literal.Value)
	return text, err == nil
}

// calleeName is the last name in f(), p.f() or f[T]().
func calleeName(call *ast.CallExpr) *ast.Ident {
	for callee := call.Fun; ; {
		switch node := callee.(type) {
		case *ast.Ident:
			return node
		case *ast.SelectorExpr:
			return node.Sel
		case *ast.IndexExpr:
			callee = node.X
		case *ast.IndexListExpr:
			callee = node.X
		default:
			return ast.NewIdent("")
		}
	}
}

func importsAny(syntax *ast.File, part string) bool {
	return slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return strings.Contains(spec.Path.Value, part) })
}
