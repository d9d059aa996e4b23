package main

import (
	"go/ast"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// markData marks the code that may read files other than Go source. Nothing in Go says so for sure, except go:embed.
func (prog *program) markData(paths []string) {
	if len(paths) == 0 {
		return
	}
	local := filter(prog.all, (*pkg).isLocal)
	prog.parse(local)
	for _, p := range local {
		embedded := concat(p.EmbedFiles, p.TestEmbedFiles, p.XTestEmbedFiles)
		fromPackage := make([]string, len(paths))
		for i, changed := range paths {
			relative, _ := filepath.Rel(p.Dir, changed)
			fromPackage[i] = filepath.ToSlash(relative)
			if isTestData(fromPackage[i]) && !slices.Contains(embedded, fromPackage[i]) {
				p.testChange = changeOfFile(changed)
			}
		}
		for _, d := range p.declarations() {
			spelt := d.spelledPaths()
			for i, relative := range fromPackage {
				if d.change == nil && (d.embeds && slices.Contains(embedded, relative) || anyNames(spelt, relative)) {
					d.change = changeOfFile(paths[i])
				}
			}
		}
	}
}

var dataExtensions = map[string]bool{".json": true, ".yaml": true, ".yml": true, ".xml": true, ".golden": true, ".sql": true, ".csv": true, ".pem": true}

// isTestData takes a path from a package's directory.
func isTestData(relative string) bool {
	isBeside := !strings.Contains(relative, "/") && !strings.HasPrefix(relative, ".")
	return strings.HasPrefix(relative, "testdata/") || (isBeside && dataExtensions[path.Ext(relative)])
}

// spelledPaths returns the strings in the declaration that could be paths, with the parts of a Join put together.
func (d *declaration) spelledPaths() []string {
	var paths []string
	add := func(text string) {
		if text != "" && !strings.ContainsAny(text, " \n") {
			// "../pool/config" is "config" in the package pool.
			dir := filepath.Dir(d.file.path)
			relative, _ := filepath.Rel(dir, filepath.Join(dir, text))
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	d.inspect(func(node ast.Node) bool {
		if text, ok := stringOf(node); ok && strings.ContainsAny(text, "./") {
			add(text)
		}
		if call, ok := node.(*ast.CallExpr); ok && takesPath[calleeName(call).Name] {
			var parts []string
			for _, argument := range call.Args {
				if text, ok := stringOf(argument); ok {
					parts = append(parts, text)
				}
			}
			add(path.Join(parts...))
		}
		_, isImport := node.(*ast.ImportSpec)
		return !isImport
	})
	return paths
}

var takesPath = map[string]bool{"Join": true, "Open": true, "ReadFile": true, "ReadDir": true, "DirFS": true, "Walk": true, "WalkDir": true}

// anyNames reports whether a path names the file or a folder that holds it, from the package or from an unknown root.
func anyNames(spelt []string, relative string) bool {
	for _, text := range spelt {
		// "." and ".." hold everything.
		if strings.Trim(text, "./") == "" {
			continue
		}
		matches, _ := path.Match(text, relative)
		inFolder := strings.HasPrefix(relative, text+"/") || (strings.Contains(text, "/") && strings.Contains(relative, "/"+text+"/"))
		if matches || inFolder || (!strings.HasPrefix(text, "testdata/") && strings.HasSuffix(relative, "/"+text)) {
			return true
		}
	}
	return false
}
