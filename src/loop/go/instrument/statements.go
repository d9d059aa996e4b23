package main

import (
	"go/ast"
	"go/token"
	"strings"
)

const maxStatementRunes = 200

// A head is a statement without the statements nested in it.
type head struct {
	operation string
	body      *ast.BlockStmt // nil for a simple statement
}

func headOf(statement ast.Stmt) head {
	switch s := statement.(type) {
	case *ast.BlockStmt:
		return head{"", s}
	case *ast.SelectStmt:
		return head{"select", s.Body}
	case *ast.IfStmt:
		return head{operationOf(present(s.Init, s.Cond)...), s.Body}
	case *ast.ForStmt:
		return head{operationOf(present(s.Init, s.Cond, s.Post)...), s.Body}
	case *ast.SwitchStmt:
		return head{operationOf(present(s.Init, s.Tag)...), s.Body}
	case *ast.TypeSwitchStmt:
		return head{operationOf(present(s.Init, s.Assign)...), s.Body}
	case *ast.RangeStmt:
		if mayRangeOverChannel(s) {
			return head{"range", s.Body}
		}
		return head{operationOf(s.X), s.Body}
	}
	return head{operationOf(statement), nil}
}

func present(nodes ...ast.Node) (kept []ast.Node) {
	for _, node := range nodes {
		if node != nil {
			kept = append(kept, node)
		}
	}
	return kept
}

func withoutLabels(statement ast.Stmt) ast.Stmt {
	for {
		labelled, ok := statement.(*ast.LabeledStmt)
		if !ok {
			return statement
		}
		statement = labelled.Stmt
	}
}

// mayBeFollowed is false where a statement after this one would never run, or would leave its function
// without a terminating statement.
func mayBeFollowed(statement ast.Stmt, last bool) bool {
	switch s := statement.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return false
	case *ast.ExprStmt:
		expression := s.X
		for inner, ok := expression.(*ast.ParenExpr); ok; inner, ok = expression.(*ast.ParenExpr) {
			expression = inner.X
		}
		call, ok := expression.(*ast.CallExpr)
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

// textOf gives the node's source up to end, on one line and without the bodies of function literals.
func (f *sourceFile) textOf(node ast.Node, end token.Pos) string {
	var text strings.Builder
	copied := f.offset(node.Pos())
	ast.Inspect(node, func(n ast.Node) bool {
		if n == nil || n.Pos() >= end {
			return false
		}
		literal, ok := n.(*ast.FuncLit)
		if ok {
			text.Write(f.text[copied:f.offset(literal.Body.Lbrace)])
			text.WriteString("{…}")
			copied = f.offset(literal.End())
		}
		return !ok
	})
	text.Write(f.text[copied:f.offset(end)])
	runes := []rune(strings.Join(strings.Fields(text.String()), " "))
	if len(runes) > maxStatementRunes {
		runes = append(runes[:maxStatementRunes], '…')
	}
	return string(runes)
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

// mustNotCall reports a directive under which the compiler forbids or limits calls.
func mustNotCall(f *ast.FuncDecl) bool {
	if f.Doc == nil {
		return false
	}
	for _, comment := range f.Doc.List {
		for _, directive := range []string{"nosplit", "systemstack", "nowritebarrier", "uintptrkeepalive"} {
			if strings.HasPrefix(comment.Text, "//go:"+directive) {
				return true
			}
		}
	}
	return false
}
