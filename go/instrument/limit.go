package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
)

// A name is only a guess at what is a time limit. An experiment with a longer one decides.
var limitName = regexp.MustCompile(`(?i)timeout|deadline|waitFor|within|^eventually`)

// findLimit marks the durations after which code gives up. What it sleeps for is none of them.
func findLimit(f *finder, node ast.Node) {
	for _, duration := range f.limitsIn(node) {
		if isNamed(f.typeOf(duration), "time.Duration") {
			s := f.addValue("limit", duration, duration)
			f.file.wrap(s.ID, duration, f.call("Limit", s), ")")
		}
	}
}

func (f *finder) limitsIn(node ast.Node) (limits []ast.Expr) {
	switch n := node.(type) {
	case *ast.CallExpr:
		return f.limitsInCall(n)
	case *ast.BinaryExpr:
		isOrder := n.Op == token.LSS || n.Op == token.GTR || n.Op == token.LEQ || n.Op == token.GEQ
		if isOrder && f.isElapsed(n.X) {
			return []ast.Expr{n.Y}
		} else if isOrder && f.isElapsed(n.Y) {
			return []ast.Expr{n.X}
		}
	case *ast.KeyValueExpr:
		if field, ok := n.Key.(*ast.Ident); ok && f.inTest && limitName.MatchString(field.Name) {
			return []ast.Expr{n.Value}
		}
	case *ast.AssignStmt:
		for index, target := range n.Lhs {
			field, ok := target.(*ast.SelectorExpr)
			if ok && f.inTest && n.Tok == token.ASSIGN && len(n.Lhs) == len(n.Rhs) && limitName.MatchString(field.Sel.Name) {
				limits = append(limits, n.Rhs[index])
			}
		}
	}
	return limits
}

func (f *finder) limitsInCall(call *ast.CallExpr) (limits []ast.Expr) {
	switch name := f.nameOfCall(call); name {
	case "", "time.Sleep":
		return nil
	case "time.After":
		if receive, ok := f.parent().(*ast.UnaryExpr); ok && receive.Op == token.ARROW && !f.isInChoiceOfCases {
			return nil
		}
		return call.Args
	case "time.NewTimer", "time.AfterFunc", "time.Timer.Reset":
		return call.Args[:1]
	case "time.Time.Add":
		if f.inTest || f.nameOfCall(f.receiverOf(call)) == "time.Now" {
			return call.Args
		}
		return nil
	}

	function := calleeOf(f.unit.info, call)
	parameters := function.Type().(*types.Signature).Params()
	for index, argument := range call.Args {
		if index < parameters.Len() && limitName.MatchString(parameters.At(index).Name()) {
			limits = append(limits, argument)
		}
	}
	for _, argument := range call.Args {
		// In Gomega's Eventually, a second duration is the interval.
		if len(limits) == 0 && limitName.MatchString(function.Name()) && isNamed(f.typeOf(argument), "time.Duration") {
			limits = append(limits, argument)
		}
	}
	return limits
}

// isElapsed also knows a variable by its usual names, as in `elapsed > time.Second`.
func (f *finder) isElapsed(expression ast.Expr) bool {
	name := f.nameOfCall(expression)
	if variable, ok := expression.(*ast.Ident); ok && f.inTest && !f.isConstant(variable) {
		return elapsedName.MatchString(variable.Name)
	}
	return name == "time.Since" || name == "time.Time.Sub"
}

var elapsedName = regexp.MustCompile(`(?i)elapsed|took|duration|^d$|^dur$`)
