package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/importer"
	"go/types"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// Windows limits the length of a command line.
const pathsInOneCommand = 250

// loadTypes parses and checks the wanted packages. What they import comes from the toolchain's export data, which the
// build needs anyway. Instrumented imports come from source, or each would be compiled twice.
func (b *build) loadTypes(wanted []*unit) error {
	for _, u := range wanted {
		u.wantsSites = true
	}
	parsed, exported := map[*unit]bool{}, map[string]bool{}
	for next := wanted; len(next) > 0; {
		round := next
		next = nil
		for _, u := range round {
			parsed[u] = true
		}
		inParallel(len(round), func(index int) { b.parse(round[index]) })
		for _, u := range round {
			for _, path := range u.importedPaths() {
				if imported := b.byPath[path]; imported == nil || !imported.fromSource {
					exported[path] = true
				} else if !parsed[imported] {
					parsed[imported], next = true, append(next, imported)
				}
			}
		}
	}
	if err := b.importExported(exported); err != nil {
		return err
	}
	inParallel(len(wanted), func(index int) { b.checkWithTests(wanted[index]) })
	return nil
}

func (u *unit) needsNoTypes() bool { return u.wantsSites && u.Depth == depthNone && len(u.Lines) == 0 }

func (u *unit) importedPaths() (paths []string) {
	if u.needsNoTypes() {
		return nil
	}
	for _, file := range u.files {
		for _, spec := range file.syntax.Imports {
			if path, err := strconv.Unquote(spec.Path.Value); err == nil && path != "C" && path != "unsafe" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// importExported reads all export data before any checking, since the importer is not safe for concurrent use.
func (b *build) importExported(wanted map[string]bool) error {
	var paths []string
	for path := range wanted {
		paths = append(paths, path)
	}
	slices.Sort(paths)
	files := map[string]string{}
	for from := 0; from < len(paths); from += pathsInOneCommand {
		if err := b.listExportFiles(paths[from:min(len(paths), from+pathsInOneCommand)], files); err != nil {
			return err
		}
	}
	compiled := importer.ForCompiler(b.fileSet, "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for _, path := range paths {
		// A package that does not compile has no file. The build will say why.
		if files[path] == "" {
			continue
		}
		imported, err := compiled.Import(path)
		if err != nil {
			return fmt.Errorf("reading the types of %s: %w", path, err)
		}
		b.exported[path] = imported
	}
	return nil
}

func (b *build) listExportFiles(paths []string, files map[string]string) error {
	args := append([]string{"list", "-e", "-export", "-f={{.ImportPath}}\t{{.Export}}"}, b.Go.BuildFlags...)
	list := exec.Command(b.Go.Path, append(append(args, "--"), paths...)...)
	var complaint bytes.Buffer
	list.Dir, list.Stderr = b.Go.Directory, &complaint
	output, err := list.Output()
	if err != nil && len(output) == 0 {
		return fmt.Errorf("go list -export: %w\n%s", err, &complaint)
	}
	for _, line := range strings.Split(string(output), "\n") {
		path, file, _ := strings.Cut(strings.TrimSuffix(line, "\r"), "\t")
		files[path] = file
	}
	return nil
}

// Import implements types.Importer. External tests see the tested package with its own tests, as they do in go test.
func (b *build) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if u := b.byPath[path]; u != nil && u.fromSource {
		u.checking.Do(func() { u.types = b.check(u, u.ImportPath, false) })
		return u.types, nil
	}
	if imported := b.exported[path]; imported != nil {
		return imported, nil
	}
	return nil, fmt.Errorf("%s has no export data", path)
}

func (b *build) checkWithTests(u *unit) {
	if u.needsNoTypes() {
		return
	}
	b.Import(u.ImportPath)
	if len(u.XTestGoFiles) > 0 {
		b.check(u, u.ImportPath+"_test", true)
	}
}

// check goes on past errors, which cgo's names always cause. An expression without a type only gets fewer sites.
func (b *build) check(u *unit, path string, external bool) *types.Package {
	var files []*ast.File
	for _, file := range u.files {
		if file.isExternal == external {
			files = append(files, file.syntax)
		}
	}
	config := types.Config{
		Importer:         b,
		IgnoreFuncBodies: !u.wantsSites,
		FakeImportC:      true,
		Sizes:            types.SizesFor("gc", runtime.GOARCH),
		Error:            func(error) {},
	}
	checked, _ := config.Check(path, b.fileSet, files, u.info)
	for _, file := range u.files {
		if file.isExternal == external {
			file.types = checked
		}
	}
	return checked
}
