package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// What the types say about an expression. Each answer is the cautious one where they are unknown.

func (f *finder) typeOf(expression ast.Expr) types.Type {
	if t := f.unit.info.TypeOf(expression); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

// coreOf is the underlying type, also of a type parameter such as M ~map[K]V.
func (f *finder) coreOf(expression ast.Expr) types.Type {
	core := f.typeOf(expression).Underlying()
	for {
		constraint, ok := core.(*types.Interface)
		if !ok || constraint.NumEmbeddeds() != 1 {
			return core
		}
		embedded := constraint.EmbeddedType(0)
		if union, ok := embedded.(*types.Union); ok && union.Len() == 1 {
			embedded = union.Term(0).Type()
		}
		core = embedded.Underlying()
	}
}

func (f *finder) isConstant(expression ast.Expr) bool {
	return f.unit.info.Types[expression].Value != nil
}

// isOneValue is false for a call with no result or several, and for a receive that also gives ok.
func (f *finder) isOneValue(expression ast.Expr) bool {
	t := f.typeOf(expression)
	_, isTuple := t.(*types.Tuple)
	return !isTuple && t != types.Typ[types.Invalid] && f.unit.info.Types[expression].IsValue()
}

// isNamed looks through aliases: name is such as time.Duration.
func isNamed(t types.Type, name string) bool {
	for {
		alias, ok := t.(interface{ Rhs() types.Type })
		if !ok {
			break
		}
		t = alias.Rhs()
	}
	named, ok := t.(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path()+"."+named.Obj().Name() == name
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}

// calleeOf is nil for a conversion, a built-in function and a function value.
func calleeOf(info *types.Info, call *ast.CallExpr) *types.Func {
	if function, ok := info.Uses[lastIdent(call.Fun)].(*types.Func); ok {
		return function.Origin()
	}
	return nil
}

// fullName is such as time.Now or sync.Mutex.Lock.
func fullName(function *types.Func) string {
	name := strings.NewReplacer("(", "", ")", "", "*", "").Replace(function.FullName())
	if opening, closing := strings.Index(name, "["), strings.LastIndex(name, "]"); opening >= 0 {
		return name[:opening] + name[closing+1:]
	}
	return name
}

// callOf gives a call of a known function, with that function's full name. Nothing may be wrapped around the call of
// a go or defer statement, or around one whose arguments are the results of another.
func (f *finder) callOf(node ast.Node) (call *ast.CallExpr, name string) {
	call, ok := node.(*ast.CallExpr)
	if !ok || call.Ellipsis.IsValid() || len(call.Args) == 1 && !f.isOneValue(call.Args[0]) {
		return nil, ""
	}
	switch f.parent().(type) {
	case *ast.GoStmt, *ast.DeferStmt:
		return nil, ""
	}
	return call, f.nameOfCall(call)
}

// nameOfCall is empty for anything but a call of a known function. A method expression is none.
func (f *finder) nameOfCall(expression ast.Expr) string {
	call, ok := withoutParens(expression).(*ast.CallExpr)
	if !ok {
		return ""
	}
	function := calleeOf(f.unit.info, call)
	if function == nil || function.Type().(*types.Signature).Recv() != nil && f.receiverOf(call) == nil {
		return ""
	}
	return fullName(function)
}

// receiverOf is x in a call x.Method().
func (f *finder) receiverOf(call *ast.CallExpr) ast.Expr {
	if selector, ok := withoutParens(call.Fun).(*ast.SelectorExpr); ok {
		if selection := f.unit.info.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
			return selector.X
		}
	}
	return nil
}

// isRepeatable reports whether a copy of the expression's text, on the same line, gives the same value and does nothing.
func (f *finder) isRepeatable(expression ast.Expr) bool {
	return f.file.isOneLine(expression) && !f.hasEffects(expression)
}

// hasEffects reports a call, a receive or a function literal.
func (f *finder) hasEffects(node ast.Node) (found bool) {
	ast.Inspect(node, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			callee := f.unit.info.Types[n.Fun]
			found = found || !callee.IsType() && !(callee.IsBuiltin() && lastName(n.Fun) == "len")
		case *ast.UnaryExpr:
			found = found || n.Op == token.ARROW
		case *ast.FuncLit:
			found = true
		}
		return !found
	})
	return found
}

// byName inverts a table of names that are separated by spaces.
func byName(namesByValue map[string]string) map[string]string {
	values := map[string]string{}
	for value, names := range namesByValue {
		for _, name := range strings.Fields(names) {
			values[name] = value
		}
	}
	return values
}
