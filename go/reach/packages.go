package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const listedFields = "ImportPath,Name,Dir,Module,DepOnly,ForTest,Error,ImportMap,Imports,TestImports,XTestImports," +
	"GoFiles,CgoFiles,TestGoFiles,XTestGoFiles,IgnoredGoFiles,EmbedFiles,TestEmbedFiles,XTestEmbedFiles"

type module struct {
	Path, Version, Dir string
	Main               bool
	Replace            *module
}

// A pkg is what `go list` says of a package, and what has been worked out about it since.
type pkg struct {
	ImportPath, Name, Dir, ForTest                              string
	Module                                                      *module
	DepOnly                                                     bool
	Error                                                       *struct{ Pos, Err string }
	ImportMap                                                   map[string]string
	Imports, TestImports, XTestImports                          []string
	GoFiles, CgoFiles, TestGoFiles, XTestGoFiles                []string
	IgnoredGoFiles, EmbedFiles, TestEmbedFiles, XTestEmbedFiles []string

	files       []*file
	syntaxError error
	types       *types.Package
	checker     *types.Checker
	info        *types.Info
	digest      string
	// change affects every test that links the package, and testChange only the package's own.
	change, testChange *change
	hasRemovals        bool
}

// A program is the packages that were asked for, with all that their tests import.
type program struct {
	fset    *token.FileSet
	byPath  map[string]*pkg
	byDir   map[string]*pkg
	all     []*pkg
	matched []*pkg
	// removed holds the declarations that are gone, by name.
	removed map[string]*change
}

func listProgram(asked request) (*program, error) {
	patterns, err := expandPatterns(asked)
	if err != nil {
		return nil, err
	}
	listed, err := goList[pkg](asked, concat([]string{"-e", "-deps", "-test", "-json=" + listedFields, "--"}, patterns))
	if err != nil {
		return nil, err
	}
	prog := &program{fset: token.NewFileSet(), byPath: map[string]*pkg{}, byDir: map[string]*pkg{}, removed: map[string]*change{}}
	for _, p := range listed {
		// A test's main package, and the packages that are compiled again for it, are listed too.
		p.ImportPath = withoutVariant(p.ImportPath)
		isOwnVariant := p.ForTest != "" && (p.ImportPath == p.ForTest || p.ImportPath == p.ForTest+"_test")
		isTestMain := p.Name == "main" && prog.byPath[strings.TrimSuffix(p.ImportPath, ".test")] != nil
		if isOwnVariant || isTestMain || prog.byPath[p.ImportPath] != nil {
			continue
		}
		prog.byPath[p.ImportPath], prog.byDir[p.Dir] = p, p
		prog.all = append(prog.all, p)
	}
	for _, p := range listed {
		if p.DepOnly || p.ForTest != "" || (p.Name == "main" && strings.HasSuffix(p.ImportPath, ".test")) {
			continue
		}
		if p.Dir == "" && p.Error != nil {
			return nil, errors.New(p.Error.Err)
		}
		prog.matched = append(prog.matched, prog.byPath[p.ImportPath])
	}
	return prog, nil
}

// expandPatterns lets `./...` cover every module of a go.work below it, which `go test` does not.
func expandPatterns(asked request) ([]string, error) {
	modules, err := goList[module](asked, []string{"-m", "-json"})
	if err != nil {
		return nil, err
	}
	modules = filter(modules, func(m *module) bool { return m.Dir != "" })
	if len(modules) == 0 {
		return nil, errors.New("this directory is not in a Go module")
	}
	var patterns []string
	add := func(m *module) { patterns = append(patterns, filepath.Join(m.Dir, "...")) }
	if len(asked.Patterns) == 0 {
		for _, m := range modules {
			add(m)
		}
	}
	for _, pattern := range asked.Patterns {
		dir := strings.TrimSuffix(filepath.ToSlash(pattern), "/...")
		if dir == filepath.ToSlash(pattern) || !(strings.HasPrefix(dir, ".") || filepath.IsAbs(dir)) {
			patterns = append(patterns, pattern)
			continue
		}
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(asked.Dir, dir)
		}
		if asked.WithExcluded {
			patterns = append(patterns, testFoldersIn(dir)...)
		}
		below := filter(modules, func(m *module) bool { return isInside(m.Dir, dir) })
		around := filter(modules, func(m *module) bool { return isInside(dir, m.Dir) })
		if len(around) > 0 || len(below) == 0 {
			patterns = append(patterns, pattern)
		}
		for _, m := range below {
			add(m)
		}
	}
	return patterns, nil
}

// testFoldersIn leaves out what ... does: testdata, vendor, hidden folders and other modules.
func testFoldersIn(dir string) (folders []string) {
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasSuffix(entry.Name(), "_test.go") }) {
		folders = append(folders, dir)
	}
	for _, entry := range filter(entries, os.DirEntry.IsDir) {
		name := entry.Name()
		_, err := os.Stat(filepath.Join(dir, name, "go.mod"))
		if err != nil && name != "testdata" && name != "vendor" && name[0] != '.' && name[0] != '_' {
			folders = append(folders, testFoldersIn(filepath.Join(dir, name))...)
		}
	}
	return folders
}

func goList[T any](asked request, args []string) ([]*T, error) {
	command := exec.Command(asked.Go, concat([]string{"list"}, asked.Flags, args)...)
	command.Dir = asked.Dir
	command.Env = append(os.Environ(), "PWD="+asked.Dir)
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		if stderr.Len() > 0 {
			err = errors.New(strings.TrimSpace(stderr.String()))
		}
		return nil, err
	}
	var all []*T
	for decoder := json.NewDecoder(bytes.NewReader(stdout)); decoder.More(); {
		each := new(T)
		if err := decoder.Decode(each); err != nil {
			return nil, err
		}
		all = append(all, each)
	}
	return all, nil
}

// withoutVariant turns "pool [pool.test]" into "pool".
func withoutVariant(importPath string) string {
	plain, _, _ := strings.Cut(importPath, " [")
	return plain
}

// isInside also holds for dir itself.
func isInside(path, dir string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && relative != ".." && !strings.HasPrefix(relative, ".."+string(filepath.Separator))
}

// isLocal holds for the user's own code: the main modules, and those that a directory replaces.
func (p *pkg) isLocal() bool {
	m := p.Module
	return m != nil && (m.Main || (m.Replace != nil && m.Replace.Version == "" && isInside(p.Dir, m.Replace.Dir)))
}

func (p *pkg) hasTests() bool { return len(p.TestGoFiles)+len(p.XTestGoFiles) > 0 }

func (p *pkg) testImports() []string { return concat(p.TestImports, p.XTestImports) }

// problem is why the package's tests cannot be listed in full.
func (p *pkg) problem() string {
	switch {
	case !p.hasTests():
		return ""
	case p.syntaxError != nil:
		return p.syntaxError.Error()
	case p.Error != nil:
		return strings.TrimPrefix(p.Error.Pos+": "+p.Error.Err, ": ")
	}
	return ""
}

// imported returns the listed packages among importPaths.
func (prog *program) imported(importPaths []string) []*pkg {
	var found []*pkg
	for _, path := range importPaths {
		if p := prog.byPath[withoutVariant(path)]; p != nil {
			found = append(found, p)
		}
	}
	return found
}

// linkedBy returns every package in the test binaries of tested, each after those that it imports.
func (prog *program) linkedBy(tested []*pkg) []*pkg {
	var linked []*pkg
	seen := map[*pkg]bool{}
	var visit func(packages []*pkg)
	visit = func(packages []*pkg) {
		for _, p := range packages {
			if !seen[p] {
				seen[p] = true
				visit(prog.imported(p.Imports))
				linked = append(linked, p)
			}
		}
	}
	for _, p := range tested {
		visit(append(prog.imported(p.testImports()), p))
	}
	return linked
}
