package main

import (
	"go/ast"
	"go/token"
)

// headOf splits a statement into its own parts and its body, which is nil for a simple statement.
func headOf(statement ast.Stmt) (head []ast.Node, body *ast.BlockStmt) {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return nil, s
	case *ast.SelectStmt:
		return nil, s.Body
	case *ast.IfStmt:
		return present(s.Init, s.Cond), s.Body
	case *ast.ForStmt:
		return present(s.Init, s.Cond, s.Post), s.Body
	case *ast.SwitchStmt:
		return present(s.Init, s.Tag), s.Body
	case *ast.TypeSwitchStmt:
		return present(s.Init, s.Assign), s.Body
	case *ast.RangeStmt:
		return present(s.X), s.Body
	}
	return present(statement), nil
}

func present(nodes ...ast.Node) (kept []ast.Node) {
	for _, node := range nodes {
		if node != nil {
			kept = append(kept, node)
		}
	}
	return kept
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

// operandsOf gives nil for the default case, and a value only for one that sends.
func operandsOf(clause *ast.CommClause) (channel, value ast.Expr) {
	var receive ast.Expr
	switch comm := clause.Comm.(type) {
	case *ast.SendStmt:
		return comm.Chan, comm.Value
	case *ast.ExprStmt:
		receive = comm.X
	case *ast.AssignStmt:
		receive = comm.Rhs[0]
	}
	if unary, ok := withoutParens(receive).(*ast.UnaryExpr); ok {
		return unary.X, nil
	}
	return nil, nil
}

func isEmpty(statement ast.Stmt) bool {
	_, ok := statement.(*ast.EmptyStmt)
	return ok
}

func labelsOf(statement ast.Stmt) (labels []*ast.LabeledStmt) {
	for {
		labelled, ok := statement.(*ast.LabeledStmt)
		if !ok {
			return labels
		}
		labels, statement = append(labels, labelled), labelled.Stmt
	}
}

func withoutLabels(statement ast.Stmt) ast.Stmt {
	if labels := labelsOf(statement); len(labels) > 0 {
		return labels[len(labels)-1].Stmt
	}
	return statement
}

func withoutParens(expression ast.Expr) ast.Expr {
	for {
		inner, ok := expression.(*ast.ParenExpr)
		if !ok {
			return expression
		}
		expression = inner.X
	}
}

func gotoTargets(file *ast.File) map[string]bool {
	targets := map[string]bool{}
	ast.Inspect(file, func(n ast.Node) bool {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
			targets[branch.Label.Name] = true
		}
		return true
	})
	return targets
}

// mayBeFollowed is false where a statement after this one would never run, or would leave its function
// without a terminating statement.
func mayBeFollowed(statement ast.Stmt, last bool) bool {
	switch s := statement.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return false
	case *ast.ExprStmt:
		call, ok := withoutParens(s.X).(*ast.CallExpr)
		return !ok || lastName(call.Fun) != "panic"
	case *ast.IfStmt:
		return !last || s.Else == nil
	case *ast.ForStmt:
		return !last || s.Cond != nil
	case *ast.BlockStmt, *ast.SelectStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		return !last
	}
	return true
}

// startedLiteral is the function literal that a statement runs in another goroutine, if any.
func startedLiteral(statement ast.Stmt) (literal *ast.FuncLit) {
	if start, ok := statement.(*ast.GoStmt); ok {
		literal, _ = start.Call.Fun.(*ast.FuncLit)
		return literal
	}
	ast.Inspect(statement, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.CallExpr:
			if name := lastName(n.Fun); (name == "Go" || name == "AfterFunc") && len(n.Args) > 0 && literal == nil {
				literal, _ = n.Args[len(n.Args)-1].(*ast.FuncLit)
			}
		}
		return true
	})
	return literal
}

// lastIdent is c in c, a.b.c, *c and c[T].
func lastIdent(expression ast.Expr) *ast.Ident {
	switch e := expression.(type) {
	case *ast.Ident:
		return e
	case *ast.SelectorExpr:
		return e.Sel
	case *ast.StarExpr:
		return lastIdent(e.X)
	case *ast.ParenExpr:
		return lastIdent(e.X)
	case *ast.IndexExpr:
		return lastIdent(e.X)
	case *ast.IndexListExpr:
		return lastIdent(e.X)
	}
	return nil
}

func lastName(expression ast.Expr) string {
	if ident := lastIdent(expression); ident != nil {
		return ident.Name
	}
	return ""
}

// nameOf is Run, (*Pool).Submit or Pool.Size.
func nameOf(f *ast.FuncDecl) string {
	if f.Recv == nil || len(f.Recv.List) == 0 {
		return f.Name.Name
	}
	receiver := f.Recv.List[0].Type
	if _, ok := receiver.(*ast.StarExpr); ok {
		return "(*" + lastName(receiver) + ")." + f.Name.Name
	}
	return lastName(receiver) + "." + f.Name.Name
}
