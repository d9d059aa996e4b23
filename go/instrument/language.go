package main

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

// The hook's functions are generic. A file of an older module may call them if its build constraint says so, and
// Go 1.21 changed the meaning of no older program.
const (
	neededVersion = 21
	neededLine    = "//go:build go1.21"
)

// From this version on, each iteration of a loop has its own variables.
const loopVariablesVersion = 22

var minorPattern = regexp.MustCompile(`^(?:devel )?(?:go)?1\.(\d+)`)

// minorVersion is 21 for 1.21.3 and go1.21, and 0 for anything else.
func minorVersion(version string) (minor int) {
	if match := minorPattern.FindStringSubmatch(version); match != nil {
		minor, _ = strconv.Atoi(match[1])
	}
	return minor
}

func (u *unit) languageVersion() int {
	if u.Module == nil {
		return loopVariablesVersion
	}
	// Go takes a module without a go line to be of 1.16.
	if u.Module.GoVersion == "" {
		return 16
	}
	return minorVersion(u.Module.GoVersion)
}

func (f *sourceFile) languageVersion(ofModule int) int {
	own := minorVersion(f.syntax.GoVersion)
	if own == 0 || ofModule < neededVersion && own < ofModule {
		return ofModule
	}
	return own
}

// allowGenerics writes the constraint over the comments above the package clause. Any other constraint can go, since
// the file has been chosen already. A //line directive could make room too, but would give the file's loops the
// variables of Go 1.22.
func (f *sourceFile) allowGenerics(ofModule int) {
	if f.languageVersion(ofModule) >= neededVersion {
		return
	}
	end := f.offset(f.syntax.Package)
	lines := strings.Split(string(f.text[:end]), "\n")
	placed := false
	for index, line := range lines {
		if strings.HasPrefix(line, "//go:debug ") || strings.HasPrefix(line, "//line ") {
			continue
		}
		if lines[index] = ""; !placed && index < len(lines)-1 {
			lines[index], placed = neededLine, true
		}
	}
	if !placed {
		lines = append([]string{neededLine}, lines...)
		f.joinPackageClauseToNextLine()
	}
	f.add(edit{site: noSite, to: end, parts: []part{{text: strings.Join(lines, "\n")}}, role: replaces})
}

var restOfLine = regexp.MustCompile(`^[ \t\r]*(?://.*)?\n`)

func (f *sourceFile) joinPackageClauseToNextLine() {
	from := f.offset(f.syntax.Name.End())
	to := from + len(restOfLine.Find(f.text[from:]))
	// A comment on the next line may be a directive or cgo's code, which must begin its line.
	if to > from && !bytes.HasPrefix(f.text[to:], []byte("/")) {
		f.add(edit{site: noSite, from: from, to: to, parts: []part{{text: ";"}}, role: replaces})
		return
	}
	f.insert(noSite, from, "/*line :"+strconv.Itoa(f.lines.Position(f.syntax.Name.End()).Line)+":1*/")
}
