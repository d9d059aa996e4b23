package main

import (
	"go/ast"
	"go/token"
)

// A finder walks one file in source order.
type finder struct {
	file     *sourceFile
	pkg      packageRequest
	res      *response
	function string
	seen     map[[2]string]int    // how often each function has held each statement so far
	wanted   map[ast.Stmt][]int   // the requested lines, by the statement that each names
	leadIn   map[token.Pos]string // by a body's opening, the operation of its inside site
}

// An anchor identifies a statement in a way that survives edits elsewhere.
type anchor struct {
	text    string
	ordinal int
	line    int
}

// findSites adds the file's sites to the response, and returns them.
func findSites(file *sourceFile, pkg packageRequest, entries map[string]bool, res *response) []site {
	first := len(res.Sites)
	f := finder{file: file, pkg: pkg, res: res, seen: map[[2]string]int{}, wanted: wantedStatements(file), leadIn: map[token.Pos]string{}}
	for _, declaration := range file.syntax.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			if d.Body == nil || mustNotCall(d) {
				continue
			}
			f.function = nameOf(d)
			if entries[d.Name.Name] {
				f.inside(f.anchorOf(d, d.Body.Lbrace), d.Body.Lbrace, "go")
			}
			f.descend(d.Body)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if value, ok := spec.(*ast.ValueSpec); ok {
					f.function = "var " + value.Names[0].Name
					f.descend(value)
				}
			}
		}
	}
	return res.Sites[first:]
}

// descend visits the outermost statement lists under the node.
func (f *finder) descend(node ast.Node) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			if !holdsClauses(n) {
				f.visitList(n.Lbrace, n.List)
				return false
			}
		case *ast.CaseClause:
			f.visitList(n.Colon, n.Body)
			return false
		case *ast.CommClause:
			f.inside(f.anchorOf(n, n.Colon+1), n.Colon, "select")
			f.visitList(n.Colon, n.Body)
			return false
		}
		return true
	})
}

func holdsClauses(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[0].(type) {
	case *ast.CaseClause, *ast.CommClause:
		return true
	}
	return false
}

func (f *finder) visitList(opening token.Pos, list []ast.Stmt) {
	for len(list) > 0 && isEmpty(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	// The site that the last statement, or the body's opening, left at this same moment.
	preceding := f.leadIn[opening]
	precedingID := len(f.res.Sites) - 1
	for index, labelled := range list {
		statement := withoutLabels(labelled)
		if isEmpty(statement) {
			preceding = ""
			continue
		}
		h := headOf(statement)
		end := statement.End()
		if h.body != nil {
			end = h.body.Lbrace
		}
		a := f.anchorOf(statement, end)

		_, isDefer := statement.(*ast.DeferStmt)
		selected := f.selects(h.operation) && !isDefer
		if selected || f.pkg.Depth == depthStatements || f.wanted[statement] != nil {
			id := f.add(a, f.file.offset(labelled.Pos()), "before", h.operation)
			for _, line := range f.wanted[statement] {
				f.res.Extra = append(f.res.Extra, extraSite{f.file.Path, line, id})
			}
			// Of two sites at one moment the search keeps the weightier, and a body's opening on a tie.
			if preceding != "" && (index == 0 || rank(preceding) > rank(h.operation)) {
				f.res.Sites[id].Redundant = true
			} else if preceding != "" {
				f.res.Sites[precedingID].Redundant = true
			}
		}
		f.visitBodies(statement, h, a, selected)

		preceding = ""
		if selected && mayBeFollowed(statement, index == len(list)-1) {
			preceding, precedingID = h.operation, f.add(a, f.file.offset(statement.End()), "after", h.operation)
		}
		// Holding a lock for longer only makes others wait for it.
		if isDefer && f.selects(h.operation) && h.operation != "unlock" {
			f.add(a, f.file.offset(statement.End()), "deferred", h.operation)
		}
	}
}

func (f *finder) visitBodies(statement ast.Stmt, h head, a anchor, selected bool) {
	switch statement.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt:
		if selected && h.operation != operationCall {
			f.inside(a, h.body.Lbrace, h.operation)
		}
	default:
		if literal := startedLiteral(statement); literal != nil {
			f.inside(a, literal.Body.Lbrace, "go")
		}
	}
	f.descend(statement)
}

func (f *finder) selects(operation string) bool {
	switch f.pkg.Depth {
	case depthNone:
		return false
	case depthSync:
		return rank(operation) > rank(operationCall)
	}
	return operation != ""
}

func (f *finder) inside(a anchor, opening token.Pos, operation string) {
	if f.selects(operation) {
		f.add(a, f.file.offset(opening)+1, "inside", operation)
		f.leadIn[opening] = operation
	}
}

func (f *finder) anchorOf(node ast.Node, end token.Pos) anchor {
	text := f.file.textOf(node, end)
	key := [2]string{f.function, text}
	f.seen[key]++
	return anchor{text, f.seen[key] - 1, f.file.line(node.Pos())}
}

func (f *finder) add(a anchor, offset int, position, operation string) int {
	if operation == "" {
		operation = "statement"
	}
	id := len(f.res.Sites)
	f.res.Sites = append(f.res.Sites, site{
		ID: id, File: f.file.Path, Package: f.pkg.ImportPath, Line: a.line, Offset: offset, Position: position,
		Func: f.function, Statement: a.text, Ordinal: a.ordinal, Operation: operation,
	})
	return id
}

func isEmpty(statement ast.Stmt) bool {
	_, ok := statement.(*ast.EmptyStmt)
	return ok
}

// wantedStatements gives each requested line to the first statement that starts on it, or else to the
// innermost simple statement or head that spans it.
func wantedStatements(file *sourceFile) map[ast.Stmt][]int {
	wanted := map[ast.Stmt][]int{}
	for _, line := range file.Lines {
		var starting, spanning ast.Stmt
		eachListedStatement(file.syntax, func(statement ast.Stmt) {
			first, last := file.line(statement.Pos()), file.line(statement.End())
			if body := headOf(statement).body; body != nil {
				last = file.line(body.Lbrace)
			}
			if first == line && starting == nil {
				starting = statement
			} else if first < line && line <= last && !inLiteral(file, statement, line) {
				spanning = statement
			}
		})
		if starting == nil {
			starting = spanning
		}
		if starting != nil {
			wanted[starting] = append(wanted[starting], line)
		}
	}
	return wanted
}

func inLiteral(file *sourceFile, statement ast.Stmt, line int) (found bool) {
	ast.Inspect(statement, func(n ast.Node) bool {
		if literal, ok := n.(*ast.FuncLit); ok && file.line(literal.Body.Lbrace) < line && line < file.line(literal.End()) {
			found = true
		}
		return !found
	})
	return found
}

func eachListedStatement(root ast.Node, visit func(ast.Stmt)) {
	ast.Inspect(root, func(n ast.Node) bool {
		var list []ast.Stmt
		switch n := n.(type) {
		case *ast.BlockStmt:
			if !holdsClauses(n) {
				list = n.List
			}
		case *ast.CaseClause:
			list = n.Body
		case *ast.CommClause:
			list = n.Body
		}
		for _, statement := range list {
			visit(withoutLabels(statement))
		}
		return true
	})
}
