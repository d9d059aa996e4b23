package main

import (
	"encoding/json"
	gobuild "go/build"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	allowGenericAliases()
	os.Exit(m.Run())
}

// A module is example.com/m, in a temporary directory.
type module struct {
	*testing.T
	root, cache, goVersion string
}

func newModule(t *testing.T, goVersion string, files map[string]string) *module {
	m := &module{t, t.TempDir(), t.TempDir(), goVersion}
	m.write("go.mod", "module example.com/m\n\ngo "+goVersion+"\n")
	for name, text := range files {
		m.write(name, text)
	}
	return m
}

func (m *module) check(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *module) write(name, text string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(m.root, name)
	}
	m.check(os.MkdirAll(filepath.Dir(name), 0o700))
	m.check(os.WriteFile(name, []byte(text), 0o600))
}

// request tests the root package, and gives the depth to it and to the packages in the other directories.
func (m *module) request(d depth, directories ...string) request {
	req := request{Hook: "example.com/m/flakelenshook", Cache: m.cache, Go: goCommand{Path: "go", Directory: m.root}}
	for _, directory := range append(directories, "") {
		found, err := gobuild.ImportDir(filepath.Join(m.root, directory), 0)
		m.check(err)
		req.Packages = append(req.Packages, packageRequest{
			ImportPath: strings.TrimSuffix("example.com/m/"+directory, "/"), Dir: found.Dir, Imports: found.Imports,
			GoFiles: found.GoFiles, CgoFiles: found.CgoFiles, TestGoFiles: found.TestGoFiles, XTestGoFiles: found.XTestGoFiles,
			Module: &struct{ GoVersion string }{m.goVersion}, Depth: d,
		})
	}
	return req
}

// instrument gives the manifest of the root package.
func (m *module) instrument(req request) (found manifest) {
	paths, err := instrument(req)
	m.check(err)
	text, err := os.ReadFile(paths[len(paths)-1])
	m.check(err)
	m.check(json.Unmarshal(text, &found))
	return found
}

// compile gives the path of the root package's test binary, built from the copies and the hook.
func (m *module) compile(copies map[string]string) string {
	hookFiles, err := filepath.Glob("../hook/*.go")
	m.check(err)
	for _, file := range hookFiles {
		if copies[filepath.Join(m.root, "flakelenshook", filepath.Base(file))], err = filepath.Abs(file); err != nil {
			m.Fatal(err)
		}
	}
	overlay, _ := json.Marshal(map[string]any{"Replace": copies})
	m.write("overlay.json", string(overlay))
	binary := filepath.Join(m.root, "m.test.exe")
	if output, passed := m.run(nil, "go", "test", "-c", "-vet=off", "-ldflags=-w", "-overlay=overlay.json", "-o", binary); !passed {
		m.Fatal(output)
	}
	return binary
}

func (m *module) run(env []string, program string, args ...string) (output string, passed bool) {
	command := exec.Command(program, args...)
	command.Dir, command.Env = m.root, append(os.Environ(), env...)
	text, err := command.CombinedOutput()
	return string(text), err == nil
}
