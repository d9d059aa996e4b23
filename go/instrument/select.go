package main

import (
	"fmt"
	"go/ast"
	"go/types"
)

type selectCase struct {
	Text string `json:"text"`
	Line int    `json:"line"`
}

// findSelect lets the hook try one case alone before all: see Select in go/hook/select.go. The operands move ahead of
// the statement, so that they are evaluated once, in order, however many tries it takes.
func findSelect(f *finder, node ast.Node) {
	statement, ok := node.(*ast.SelectStmt)
	if !ok || !f.mayTakeLabels() || !f.mayHoist(statement) {
		return
	}
	s := f.add(f.anchor, "select", "select")
	s.Redundant = true
	state, again := s.variable("Select"), s.variable("Again")

	ahead := []part{{text: "{"}}
	hoist := func(declaration string, operand ast.Expr, opening, closing string) {
		moved := f.file.move(s.ID, operand, opening, closing)
		ahead = append(ahead, part{text: declaration + f.lineDirective(operand)}, moved, part{text: ";"})
	}
	for _, each := range statement.Body.List {
		clause, index := each.(*ast.CommClause), -1
		if channel, value := operandsOf(clause); channel != nil {
			index = len(s.Cases)
			s.Cases = append(s.Cases, selectCase{f.file.textOf(clause.Comm), f.file.line(clause.Pos())})
			name := fmt.Sprintf("%s_%d", s.variable("Channel"), index)
			hoist(name+" := ", channel, f.hook+".Case(", fmt.Sprintf("&%s, %d, %s)", state, index, name))
			if value != nil {
				sent := fmt.Sprintf("%s_%d", s.variable("Value"), index)
				hoist(fmt.Sprintf("%s := %s.Element(%s); %[1]s = ", sent, f.hook, name), value, "(", sent+")")
			}
		}
		if f.callsHook(s) {
			f.file.insert(noSite, f.file.offset(clause.Colon)+1, fmt.Sprintf("%s.Took(%d);", state, index))
		}
	}

	begin := fmt.Sprintf("%s%s := %s.BeginSelect(%d); %s: %s", f.lineDirective(statement), state, f.hook, f.keyOf(s), again, f.takeLabels(s))
	start := f.file.offset(statement.Pos())
	f.file.add(edit{site: s.ID, from: start, to: start, parts: append(ahead, part{text: begin}), role: opens})
	f.file.insert(s.ID, f.file.offset(statement.Body.Lbrace)+1, fmt.Sprintf("case <-%s.Retry(): goto %s;", state, again))
	f.file.wrap(s.ID, statement, "", "}")
}

// mayHoist also rules out a select with nothing to choose.
func (f *finder) mayHoist(statement *ast.SelectStmt) bool {
	cases := 0
	for _, each := range statement.Body.List {
		channel, value := operandsOf(each.(*ast.CommClause))
		if channel == nil {
			continue
		}
		_, isChannel := f.coreOf(channel).(*types.Chan)
		if !isChannel || !f.mayDirectLines() && !(f.file.isOneLine(channel) && (value == nil || f.file.isOneLine(value))) {
			return false
		}
		cases++
	}
	return cases > 1
}

// After a line directive, the compiler forgets that a file is older than Go 1.22, and changes its loop variables.
// There, a call in a moved operand has the line of its select.
func (f *finder) mayDirectLines() bool {
	return f.file.languageVersion(f.unit.languageVersion()) >= loopVariablesVersion
}

func (f *finder) lineDirective(node ast.Node) string {
	if !f.mayDirectLines() || f.numbers != nil {
		return ""
	}
	return fmt.Sprintf("/*line :%d:1*/", f.file.lines.Position(node.Pos()).Line)
}
