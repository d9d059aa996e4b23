package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A patch makes a flake happen with Go alone. A delay becomes a plain sleep where it can. Any other choice keeps the
// edits of its sites, which then call a small package that the patch adds, made of these files of go/.
var patchFiles = map[string][]string{
	"delay":  {"patch/delay.go"},
	"hold":   {"patch/hold.go"},
	"poll":   {"patch/poll.go"},
	"select": {"patch/select.go"},
	"map":    {"patch/map.go", "hook/maps.go", "hook/maps_iter.go", "hook/labels.go"},
	"random": {"patch/random.go", "hook/draws.go"},
	"repeat": {"patch/random.go", "hook/draws.go"},
	"clock":  {"patch/clock.go"},
}

const patchName = "flakelenspatch"

type patchRequest struct {
	Sources string // the directory go/
	Root    string // of the module
	Choices []patchChoice
}

type patchChoice struct {
	Kind     string
	Micros   int64
	Settings map[string]json.RawMessage
	Points   []patchPoint
}

type patchPoint struct {
	Key  uint64
	Pass int // 0 for every pass
}

type patchedFile struct {
	File   string  `json:"file"`
	Before *string `json:"before,omitempty"`
	After  string  `json:"after"`
}

type patcher struct {
	*build
	numbers map[uint64]uint64 // of the sites, from 1, by their keys
	sites   map[uint64]*site
	files   map[string]*sourceFile
	helped  []patchChoice // those that need the added package
}

func writePatch(req request) ([]patchedFile, error) {
	p := &patcher{build: newBuild(req), numbers: map[uint64]uint64{}, sites: map[uint64]*site{}, files: map[string]*sourceFile{}}
	if err := p.findSites(); err != nil {
		return nil, err
	}
	found := map[*sourceFile][]edit{}
	for _, file := range p.files {
		found[file], file.edits = file.edits, nil
	}
	done := map[uint64]bool{}
	for _, choice := range p.Patch.Choices {
		if own := p.sites[choice.Points[0].Key]; choice.Kind == "delay" && choice.Points[0].Pass == 0 && p.files[own.File].insertSleep(own, choice.Micros) {
			continue
		}
		p.helped = append(p.helped, choice)
		for _, point := range choice.Points {
			if s := p.sites[point.Key]; !done[point.Key] {
				done[point.Key] = true
				p.callHelper(s, p.files[s.File], found[p.files[s.File]])
			}
		}
	}

	var patched []patchedFile
	for _, file := range p.files {
		before := string(file.text)
		patched = append(patched, patchedFile{file.path, &before, file.formatted()})
	}
	slices.SortFunc(patched, func(a, b patchedFile) int { return strings.Compare(a.File, b.File) })
	added, err := p.helperFiles()
	return append(patched, added...), err
}

func (p *patcher) findSites() error {
	var units []*unit
	for _, choice := range p.Patch.Choices {
		for _, point := range choice.Points {
			index := slices.IndexFunc(p.units, func(u *unit) bool { return u.keyOf(0)>>indexBits == point.Key>>indexBits })
			if index >= 0 && !slices.Contains(units, p.units[index]) {
				units = append(units, p.units[index])
			}
			if p.numbers[point.Key] == 0 {
				p.numbers[point.Key] = uint64(len(p.numbers) + 1)
			}
		}
	}
	if err := p.loadTypes(units); err != nil {
		return err
	}
	for _, u := range units {
		sites := findAll(u, patchName, p.numbers).Sites
		for index := range sites {
			if s := &sites[index]; p.numbers[s.Key] != 0 {
				p.sites[s.Key] = s
				p.files[s.File] = u.files[slices.IndexFunc(u.files, func(f *sourceFile) bool { return f.path == s.File })]
			}
		}
	}
	if len(p.sites) < len(p.numbers) {
		return fmt.Errorf("the code has changed since its sites were listed")
	}
	return nil
}

func (p *patcher) callHelper(s *site, file *sourceFile, found []edit) {
	file.addImport(path.Join(path.Dir(p.Hook), patchName))
	if s.isStatement() {
		file.insertStatement(s, fmt.Sprintf("%s.At(%d)", patchName, p.numbers[s.Key]))
		return
	}
	for _, e := range found {
		if e.site == s.ID {
			file.add(e)
		}
	}
	file.addVersionConstraint(p.byPath[s.Package].languageVersion())
}

var preamble = regexp.MustCompile(`(?m)^//go:build ignore$|^package hook$| A patch holds this file too\.`)

func (p *patcher) helperFiles() (files []patchedFile, err error) {
	if len(p.helped) == 0 {
		return nil, nil
	}
	choices, err := p.choicesFile()
	if err != nil {
		return nil, err
	}
	files = []patchedFile{{File: filepath.Join(p.Patch.Root, patchName, "choices.go"), After: choices}}
	names := []string{"patch/sites.go"}
	for _, choice := range p.helped {
		if patchFiles[choice.Kind] == nil {
			return nil, fmt.Errorf("a choice of the kind %q cannot be a patch", choice.Kind)
		}
		names = append(names, patchFiles[choice.Kind]...)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		text, err := os.ReadFile(filepath.Join(p.Patch.Sources, name))
		if err != nil {
			return nil, err
		}
		after := preamble.ReplaceAllStringFunc(string(text), func(found string) string {
			return map[string]string{"//go:build ignore": neededLine, "package hook": "package " + patchName}[found]
		})
		files = append(files, patchedFile{File: filepath.Join(p.Patch.Root, patchName, path.Base(name)), After: after})
	}
	return files, nil
}

func (p *patcher) choicesFile() (string, error) {
	var out bytes.Buffer
	fmt.Fprintf(&out, "%s\n\npackage %s\n\nimport \"time\"\n\nvar passes [%d]int\n\nfunc init() {\n", neededLine, patchName, len(p.numbers)+1)
	for _, choice := range p.helped {
		fmt.Fprintf(&out, "force%s(choice{\nat: point%s", strings.ToUpper(choice.Kind[:1])+choice.Kind[1:], p.pointText(choice.Points[0]))
		if len(choice.Points) > 1 {
			out.WriteString("others: []point{\n")
			for _, point := range choice.Points[1:] {
				out.WriteString(p.pointText(point))
			}
			out.WriteString("},\n")
		}
		fmt.Fprintf(&out, "limit: %s,\n", durationText(choice.Micros))
		if len(choice.Settings) > 0 {
			fmt.Fprintf(&out, "settings: %#v,\n", settingsAsText(choice.Settings))
		}
		out.WriteString("})\n")
	}
	formatted, err := format.Source(append(out.Bytes(), "}\n"...))
	return string(formatted), err
}

func (p *patcher) pointText(point patchPoint) string {
	s := p.sites[point.Key]
	return fmt.Sprintf("{site: %d, pass: %d}, // %s %s:%d\n", p.numbers[point.Key], point.Pass, s.Position, filepath.Base(s.File), s.Line)
}

func settingsAsText(settings map[string]json.RawMessage) map[string]string {
	texts := map[string]string{}
	for name, raw := range settings {
		text := string(raw)
		_ = json.Unmarshal(raw, &text) // a number or a truth stays as it is written
		texts[name] = text
	}
	return texts
}
