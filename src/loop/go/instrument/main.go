// Instrument writes copies of Go files with a call of the hook at each site. It only inserts text within
// lines, so line numbers stay true. It reads a request as JSON, and answers with JSON.
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strconv"
)

// A depth says which statements of a package get sites.
type depth string

const (
	depthNone       depth = "none"
	depthSync       depth = "sync"       // those that synchronise, or look like I/O
	depthCalls      depth = "calls"      // also those that call anything
	depthStatements depth = "statements" // all
)

type request struct {
	Hook     string // its import path
	Out      string // the directory for the copies; none are written if it is empty
	Packages []packageRequest
}

type packageRequest struct {
	ImportPath string
	Depth      depth
	Files      []fileRequest
}

type fileRequest struct {
	Path  string
	Test  bool  // whether its tests announce themselves to the hook
	Lines []int // of statements that get a site at any depth
}

type site struct {
	ID        int    `json:"id"`
	File      string `json:"file"`
	Package   string `json:"package"`
	Line      int    `json:"line"`
	Offset    int    `json:"offset"`
	Position  string `json:"position"`
	Func      string `json:"func"`
	Statement string `json:"statement"`
	Ordinal   int    `json:"ordinal"`
	Operation string `json:"operation"`
	Redundant bool   `json:"redundant,omitempty"`
}

type extraSite struct {
	File string `json:"file"`
	Line int    `json:"line"`
	ID   int    `json:"id"`
}

type response struct {
	Sites    []site            `json:"sites"`
	Extra    []extraSite       `json:"extra"`
	Copies   map[string]string `json:"copies"`
	Tests    []string          `json:"tests"`
	Problems []string          `json:"problems"`
}

type sourceFile struct {
	fileRequest
	text   []byte
	syntax *ast.File
	lines  *token.File
}

func main() {
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	var req request
	if err := json.NewDecoder(os.Stdin).Decode(&req); err != nil {
		return err
	}
	res := response{Sites: []site{}, Extra: []extraSite{}, Copies: map[string]string{}, Tests: []string{}, Problems: []string{}}
	for _, pkg := range req.Packages {
		if err := instrumentPackage(req, pkg, &res); err != nil {
			return err
		}
	}
	return json.NewEncoder(os.Stdout).Encode(res)
}

func instrumentPackage(req request, pkg packageRequest, res *response) error {
	var files []*sourceFile
	for _, each := range pkg.Files {
		file, err := parse(each)
		if err != nil {
			res.Problems = append(res.Problems, err.Error())
			continue
		}
		files = append(files, file)
	}
	entries := goroutineEntries(files)
	for _, file := range files {
		var edits []insertion
		if file.Test {
			edits = announceTests(file, res)
		}
		for _, found := range findSites(file, pkg, entries, res) {
			edits = append(edits, hookCall(found))
		}
		if len(edits) == 0 || req.Out == "" {
			continue
		}
		// A directory for each copy lets it keep its name, which cgo's messages show.
		path := filepath.Join(req.Out, strconv.Itoa(len(res.Copies)), filepath.Base(file.Path))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, rewrite(file, req.Hook, edits), 0o600); err != nil {
			return err
		}
		res.Copies[file.Path] = path
	}
	return nil
}

func parse(req fileRequest) (*sourceFile, error) {
	text, err := os.ReadFile(req.Path)
	if err != nil {
		return nil, err
	}
	set := token.NewFileSet()
	syntax, err := parser.ParseFile(set, req.Path, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	return &sourceFile{req, text, syntax, set.File(syntax.Package)}, nil
}

func (f *sourceFile) offset(pos token.Pos) int { return f.lines.Offset(pos) }

// line ignores //line directives: a site is a place in this file.
func (f *sourceFile) line(pos token.Pos) int { return f.lines.PositionFor(pos, false).Line }
