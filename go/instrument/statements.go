package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// The sites around and inside statements, at which a goroutine can be delayed or held.

const noneBefore = -1

func (f *finder) visitList(opening token.Pos, list []ast.Stmt) {
	for len(list) > 0 && isEmpty(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	// The site that the last statement, or the body's opening, left at this same moment.
	preceding, ok := f.leadIn[opening]
	if !ok {
		preceding = noneBefore
	}
	for index, labelled := range list {
		if isEmpty(withoutLabels(labelled)) {
			preceding = noneBefore
		} else {
			preceding = f.visitStatement(labelled, preceding, index == len(list)-1)
		}
	}
}

// visitStatement gives the statement's after site, if it gets one.
func (f *finder) visitStatement(labelled ast.Stmt, preceding int, isLast bool) (after int) {
	statement := withoutLabels(labelled)
	head, body := headOf(statement)
	end := statement.End()
	if body != nil {
		end = body.Lbrace
	}
	a := f.anchorOf(statement, end)
	a.labelled = labelled
	steps := f.stepsOf(statement, head)
	main := weightiest(steps)
	_, isDefer := statement.(*ast.DeferStmt)
	selected := f.selects(main.operation)
	if selected && main.operand != nil {
		a.operand = f.file.textOf(main.operand)
	}

	first := len(f.manifest.Sites)
	if selected && !isDefer || f.unit.Depth == depthStatements || f.wanted[statement] != nil {
		f.addBefore(a, statement, main.operation, preceding)
	}
	if selected {
		f.addWindows(a, steps)
	}
	f.addBodyOpening(a, statement, body, main.operation)
	f.descend(a, statement)

	after = noneBefore
	if selected && isDefer {
		first = len(f.manifest.Sites)
		// Holding a lock for longer only makes others wait for it.
		f.addPoint(a, "deferred", main.operation, statement.End()).Redundant = main.operation == "unlock" || main.operation == operationLog
	} else if selected && main.operation != operationLog && mayBeFollowed(statement, isLast) {
		after = f.addPoint(a, "after", main.operation, statement.End()).ID
	}
	if selected && len(f.manifest.Sites) > first {
		f.manifest.Sites[first].Enters = f.packagesEntered(steps)
	}
	if a.operand != "" {
		f.noteOperand(&f.manifest.Sites[first], main)
	}
	return after
}

func (f *finder) addBefore(a *anchor, statement ast.Stmt, operation string, preceding int) {
	s := f.addPoint(a, "before", operation, a.labelled.Pos())
	for _, line := range f.wanted[statement] {
		f.manifest.Extra = append(f.manifest.Extra, extraSite{f.file.path, line, s.ID})
	}
	s.Redundant = operation == operationLog
	if preceding == noneBefore {
		return
	}
	// Of two sites at one moment the search keeps the weightier, and a body's opening on a tie.
	if other := &f.manifest.Sites[preceding]; other.Position == "inside" || rank(other.Operation) > rank(operation) {
		s.Redundant = true
	} else if !s.Redundant {
		other.Redundant = true
	}
}

// addWindows adds a site between two operations of one statement, if either synchronises.
func (f *finder) addWindows(a *anchor, steps []step) {
	for index := 0; index+1 < len(steps); index++ {
		this, next := steps[index], steps[index+1]
		expression, ok := this.node.(ast.Expr)
		matters := this.touchesShared() && rank(next.operation) >= rank(operationCall) || this.operation == operationCall && next.synchronises()
		if ok && matters && f.isOneValue(expression) {
			s := f.add(a, "within", this.operation)
			s.Line, s.Expression = f.file.line(expression.Pos()), f.file.textOf(expression)
			f.file.wrap(s.ID, expression, f.call("Then", s), ")")
		}
	}
}

func (f *finder) addBodyOpening(a *anchor, statement ast.Stmt, body *ast.BlockStmt, operation string) {
	switch statement.(type) {
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt:
		if rank(operation) > rank(operationCall) {
			f.inside(a, body.Lbrace, operation)
		}
	default:
		if literal := startedLiteral(statement); literal != nil {
			f.inside(a, literal.Body.Lbrace, "go")
		}
	}
}

func (f *finder) visitCommClause(clause *ast.CommClause) {
	a := f.anchorOf(clause, clause.Colon+1)
	channel, _ := operandsOf(clause)
	if channel != nil && f.selects("select") {
		a.operand = f.file.textOf(channel)
	}
	if s := f.inside(a, clause.Colon, "select"); s != nil && channel != nil {
		f.noteOperand(s, step{operand: channel})
	}
	if clause.Comm != nil {
		f.isInChoiceOfCases = len(f.parent().(*ast.BlockStmt).List) > 1
		f.descend(a, clause.Comm)
		f.isInChoiceOfCases = false
	}
	f.visitList(clause.Colon, clause.Body)
}

func (f *finder) inside(a *anchor, opening token.Pos, operation string) *site {
	if !f.selects(operation) {
		return nil
	}
	s := f.addPoint(a, "inside", operation, opening+1)
	f.leadIn[opening] = s.ID
	return s
}

func (f *finder) addPoint(a *anchor, position, operation string, at token.Pos) *site {
	s := f.add(a, position, operation)
	s.Operand, s.offset = a.operand, f.file.offset(at)
	call := fmt.Sprintf("%s.At(%d)", f.hook, s.Key)
	if f.unit.Debug != nil && position != "deferred" {
		call = fmt.Sprintf("%s.AtStop(%d)()", f.hook, s.Key)
	}
	switch position {
	case "after":
		f.file.insertAfter(s.ID, s.offset, ";"+call)
	case "deferred":
		if operation == "unlock" {
			call = fmt.Sprintf("%s.AtDeferredUnlock(%d)", f.hook, s.Key)
		}
		f.file.insertAfter(s.ID, s.offset, ";defer "+call)
	default:
		f.file.insert(s.ID, s.offset, call+";")
	}
	return s
}

// noteOperand tells the hook which channel or lock the statement uses.
func (f *finder) noteOperand(s *site, main step) {
	if f.unit.Debug != nil {
		return
	}
	opening := f.call("On", s)
	if main.operation == "lock" || main.operation == "unlock" {
		opening = f.call("OnLock", s)
	}
	if main.needsAddress {
		opening += "&"
	}
	f.file.wrap(noSite, main.operand, opening, ")")
}

func (f *finder) selects(operation string) bool {
	switch f.unit.Depth {
	case depthNone:
		return false
	case depthSync:
		return rank(operation) > rank(operationCall)
	}
	return operation != ""
}

// goroutineEntries holds the functions that the package's go statements start.
func goroutineEntries(u *unit) map[types.Object]bool {
	entries := map[types.Object]bool{}
	for _, file := range u.files {
		ast.Inspect(file.syntax, func(n ast.Node) bool {
			if start, ok := n.(*ast.GoStmt); ok {
				if function := calleeOf(u.info, start.Call); function != nil {
					entries[function] = true
				}
			}
			return true
		})
	}
	return entries
}
