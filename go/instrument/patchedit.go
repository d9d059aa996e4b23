package main

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The edits of a patch. Unlike the instrumenter's, they are for people to read, and take lines of their own.

func (s *site) isStatement() bool {
	return slices.Contains([]string{"before", "after", "inside", "deferred"}, s.Position)
}

// insertSleep is false where the site takes no statement, or `time` is not free to name the package.
func (f *sourceFile) insertSleep(s *site, micros int64) bool {
	at := f.lines.Pos(s.offset)
	if !s.isStatement() || f.types == nil || f.types.Scope().Innermost(at) == nil {
		return false
	}
	_, object := f.types.Scope().Innermost(at).LookupParent("time", at)
	if name, ok := object.(*types.PkgName); object != nil && !(ok && name.Imported().Path() == "time") {
		return false
	}
	if object == nil {
		f.addImport("time")
	}
	f.insertStatement(s, "time.Sleep("+durationText(max(1, micros))+")")
	return true
}

func durationText(micros int64) string {
	if micros%1000 == 0 {
		return fmt.Sprintf("%d * time.Millisecond", micros/1000)
	}
	return fmt.Sprintf("%d * time.Microsecond", micros)
}

var onlyComment = regexp.MustCompile(`^[ \t]*(?://[^\r\n]*)?(?:\r?\n|$)`)

func (f *sourceFile) insertStatement(s *site, statement string) {
	if s.Position == "deferred" {
		statement = "defer " + statement
	}
	line := f.text[bytes.LastIndexByte(f.text[:s.offset], '\n')+1:]
	indent := string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
	if s.Position == "inside" {
		indent += "\t"
	}
	statement = "// Makes the flake happen.\n" + indent + statement
	if s.Position == "before" {
		f.insert(s.ID, s.offset, statement+"\n"+indent)
		return
	}
	if rest := onlyComment.Find(f.text[s.offset:]); rest != nil {
		f.insertAfter(s.ID, s.offset+len(bytes.TrimRight(rest, "\r\n")), "\n"+indent+statement)
	} else {
		f.insertAfter(s.ID, s.offset, "\n"+indent+statement+"\n"+indent)
	}
}

func (f *sourceFile) addImport(path string) {
	if slices.Contains(f.added, path) {
		return
	}
	f.added = append(f.added, path)
	for _, declaration := range f.syntax.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.IMPORT && group.Lparen.IsValid() && !f.isOneLine(group) {
			if path == "time" {
				f.insertAfter(noSite, f.offset(group.Lparen)+1, "\n\t"+strconv.Quote(path))
			} else {
				f.insert(noSite, f.offset(group.Rparen), "\n\t"+strconv.Quote(path)+"\n")
			}
			return
		}
	}
	// Never just above another import: a comment above `import "C"` is code.
	end := f.offset(f.syntax.Name.End())
	f.insertAfter(noSite, end+len(bytes.TrimRight(onlyComment.Find(f.text[end:]), "\r\n")), "\n\nimport "+strconv.Quote(path))
}

var buildLine = regexp.MustCompile(`(?m)^//go:build ([^\r\n]*)`)

// addVersionConstraint lets a file of an older module call generic functions.
func (f *sourceFile) addVersionConstraint(ofModule int) {
	if f.languageVersion(ofModule) >= neededVersion || slices.Contains(f.added, neededLine) {
		return
	}
	f.added = append(f.added, neededLine)
	if found := buildLine.FindSubmatchIndex(f.text[:f.offset(f.syntax.Package)]); found != nil {
		f.add(f.replacement(noSite, found[0], found[1], fmt.Sprintf("%s && (%s)", neededLine, f.text[found[2]:found[3]])))
	} else {
		f.insert(noSite, len(f.text)-len(bytes.TrimPrefix(f.text, []byte("\uFEFF"))), neededLine+"\n\n")
	}
}

// formatted leaves alone a file that gofmt would change anyway, where the edit would be lost among other changes.
func (f *sourceFile) formatted() string {
	toLF := strings.NewReplacer("\r\n", "\n").Replace
	before, after := toLF(string(f.text)), toLF(string(f.rewritten()))
	if clean, err := format.Source([]byte(before)); err == nil && string(clean) == before {
		if formatted, err := format.Source([]byte(after)); err == nil {
			after = string(formatted)
		}
	}
	if bytes.Contains(f.text, []byte("\r\n")) {
		return strings.ReplaceAll(after, "\n", "\r\n")
	}
	return after
}
