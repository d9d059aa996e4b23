package main

import (
	"fmt"
	gobuild "go/build"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// choicesAt lists every way to force a site.
func choicesAt(s site) (choices []string) {
	choices = map[string][]string{
		"map":    {"kind=map&order=ascending", "kind=map&order=descending", "kind=map&order=from&first=c"},
		"random": {"kind=random&draw=low&oneIn=1024", "kind=random&draw=high&oneIn=1048576"},
		"limit":  {"kind=limit&extraMicros=1000"},
	}[s.Position]
	for index := range s.Cases {
		choices = append(choices, fmt.Sprintf("kind=select&case=%d&micros=500", index))
	}
	return append(choices, "kind=delay&micros=0")
}

func TestNoChoiceChangesWhatCorrectCodeDoes(t *testing.T) {
	for _, goVersion := range []string{"1.18", "1.22"} {
		goVersion := goVersion
		if minorVersion(goVersion) > minorVersion(runtime.Version()) {
			goVersion = "1.21"
		}
		t.Run(goVersion, func(t *testing.T) {
			t.Parallel()
			m := newModule(t, goVersion, nil)
			paths, _ := filepath.Glob("testdata/syntax/*.go")
			for _, path := range paths {
				text, err := os.ReadFile(path)
				m.check(err)
				m.write(filepath.Base(path), string(text))
			}
			if !gobuild.Default.CgoEnabled {
				m.write("twice.go", "package syntax\nfunc twice(c chan int) int { return 2 * <-c }")
			}
			found := m.instrument(m.request(depthStatements))
			if !slices.Contains(found.Tests, "FuzzSeeds") || slices.Contains(found.Tests, "Testing") || fmt.Sprint(found.Examples) != "[Example]" {
				t.Errorf("the tests are %v and %v", found.Tests, found.Examples)
			}

			runs := []string{"run budget=0", "run budget=0&trace=light", "run budget=0&trace=detailed"}
			for _, s := range found.Sites {
				for _, choice := range choicesAt(s) {
					runs = append(runs, fmt.Sprintf("run budget=5000\nchoice %s&site=%d", choice, s.Key))
				}
			}
			m.write("plan", "process version=2&limit=60000000&slice=-1\n"+strings.Join(runs, "\n"))
			env := []string{"FLAKELENS_PLAN=plan", fmt.Sprint("SHARES_LOOP_VARIABLES=", goVersion < "1.22")}
			if output, passed := m.run(env, m.compile(found.Copies), fmt.Sprint("-test.count=", len(runs))); !passed {
				t.Fatal(output)
			}
			report, err := os.ReadFile(filepath.Join(m.root, "plan.report"))
			m.check(err)
			if last := fmt.Sprintf(`{"type":"end","run":%d,`, len(runs)-1); !strings.Contains(string(report), last) {
				t.Errorf("the report lacks %s", last)
			}
		})
	}
}

func TestAnOldModuleKeepsItsLines(t *testing.T) {
	body := `import ("runtime"; "testing")
func Test%s(t *testing.T) {
	for k := range map[int]bool{1: true} { _ = k }
	if _, _, line, _ := runtime.Caller(0); line != %d { t.Errorf("this is line %%d", line) }
}`
	files := map[string]string{}
	for name, header := range map[string]string{
		"Bare":       "package m\n",
		"Remarked":   "package m // import \"example.com/m\"\n",
		"Directive":  "package m\n//go:generate true\n",
		"Licensed":   "/*\nCopyright\n*/\n\npackage m\n",
		"Constraint": "//go:build !plan9\n// +build !plan9\n\npackage m\n",
		"Saved":      "\uFEFF// With a mark and CRLF.\r\npackage m\r\n",
	} {
		files[name+"_test.go"] = header + fmt.Sprintf(body, name, strings.Count(header, "\n")+4)
	}
	m := newModule(t, "1.13", files)
	if output, passed := m.run(nil, m.compile(m.instrument(m.request(depthCalls)).Copies), "-test.v"); !passed || strings.Count(output, "--- PASS") != len(files) {
		t.Error(output)
	}
}
