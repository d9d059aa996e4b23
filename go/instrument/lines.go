package main

import "go/ast"

// wantedStatements gives each requested line to the first statement that starts on it, or else to the
// innermost simple statement or head that spans it.
func wantedStatements(file *sourceFile, lines []int) map[ast.Stmt][]int {
	wanted := map[ast.Stmt][]int{}
	for _, line := range lines {
		var starting, spanning ast.Stmt
		eachListedStatement(file.syntax, func(statement ast.Stmt) {
			first, last := file.line(statement.Pos()), file.line(statement.End())
			if _, body := headOf(statement); body != nil {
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
