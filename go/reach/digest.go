package main

import (
	"crypto/sha256"
	"go/ast"
	"go/scanner"
	"go/token"
	"io"
	"slices"
	"strings"
)

func directivesOf(doc *ast.CommentGroup) string {
	var directives string
	if doc != nil {
		for _, comment := range doc.List {
			if strings.HasPrefix(comment.Text, "//go:") {
				directives += comment.Text + "\n"
			}
		}
	}
	return directives
}

// textOf returns the source of node, without that of the nodes in leftOut.
func textOf(fset *token.FileSet, text []byte, node ast.Node, leftOut []ast.Node) []byte {
	offset := func(pos token.Pos) int {
		// After a syntax error, a node can end past the end of its file.
		if at := int(pos) - fset.File(node.Pos()).Base(); at >= 0 && at < len(text) {
			return at
		}
		return len(text)
	}
	var kept []byte
	from := offset(node.Pos())
	for _, inner := range leftOut {
		kept = append(kept, text[from:offset(inner.Pos())]...)
		from = offset(inner.End())
	}
	return append(kept, text[from:offset(node.End())]...)
}

// digestOf covers the tokens of code, and the paths of the packages that it names.
func digestOf(syntax *ast.File, directives string, code []byte) string {
	sum := sha256.New()
	io.WriteString(sum, directives)
	mode := scanner.Mode(0)
	if strings.HasPrefix(string(code), "func Example") {
		// An example's last comment is its expected output.
		mode = scanner.ScanComments
	}
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, mode)
	for previous := ""; ; {
		_, kind, text := tokens.Scan()
		switch kind {
		case token.EOF:
			return shortSum(sum)
		case token.SEMICOLON, token.COMMA:
			// Breaking a line adds these.
			continue
		case token.PERIOD:
			for _, spec := range syntax.Imports {
				if mayBeNamed(spec, previous) {
					io.WriteString(sum, spec.Path.Value)
				}
			}
		}
		sum.Write([]byte{0, byte(kind)})
		io.WriteString(sum, text)
		previous = text
	}
}

// mayBeNamed goes by the path, since the package of an old import may be gone.
func mayBeNamed(spec *ast.ImportSpec, name string) bool {
	if spec.Name != nil {
		return spec.Name.Name == name
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune(`"/.-`, r) }
	words := strings.FieldsFunc(spec.Path.Value, isSeparator)
	if len(words) > 2 {
		words = words[len(words)-2:]
	}
	return slices.Contains(words, name)
}
