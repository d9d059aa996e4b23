package main

import (
	"go/ast"
	"go/token"
	"go/types"
)

// addBoxing finds where a declaration puts a value into an interface, from which unknown code can call its methods.
func (g *graph) addBoxing(info *types.Info, d *declaration) {
	box := func(t types.Type) {
		eachNamed(t, func(named *types.Named) { g.of[d].leadsTo(g.boxedNode(named)) })
	}
	// A nil target is one whose type is not known.
	assign := func(target types.Type, value ast.Expr) {
		if target == nil || types.IsInterface(target) {
			box(info.TypeOf(value))
		}
	}
	// assignAll also takes one call that gives all of the values.
	assignAll := func(targets []types.Type, values []ast.Expr) {
		for i, target := range targets {
			if len(values) == len(targets) {
				assign(target, values[i])
			} else if len(values) == 1 {
				assign(target, values[0])
			}
		}
	}
	returns := func(function types.Type, body *ast.BlockStmt) {
		signature, ok := function.(*types.Signature)
		if !ok || body == nil {
			return
		}
		ast.Inspect(body, func(node ast.Node) bool {
			if statement, ok := node.(*ast.ReturnStmt); ok {
				assignAll(typesIn(signature.Results()), statement.Results)
			}
			_, isInner := node.(*ast.FuncLit)
			return !isInner
		})
	}
	typesOf := func(expressions ...ast.Expr) (all []types.Type) {
		for _, each := range expressions {
			if name, ok := each.(*ast.Ident); ok && name.Name == "_" {
				all = append(all, types.Typ[types.Invalid])
			} else {
				all = append(all, info.TypeOf(each))
			}
		}
		return all
	}

	d.inspect(func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			for i, arguments := 0, info.Instances[node].TypeArgs; i < arguments.Len(); i++ {
				box(arguments.At(i))
			}
		case *ast.FuncDecl:
			returns(info.TypeOf(node.Name), node.Body)
		case *ast.FuncLit:
			returns(info.TypeOf(node), node.Body)
		case *ast.AssignStmt:
			assignAll(typesOf(node.Lhs...), node.Rhs)
		case *ast.ValueSpec:
			for _, value := range node.Values {
				if node.Type != nil {
					assign(info.TypeOf(node.Type), value)
				}
			}
		case *ast.RangeStmt:
			if node.Tok == token.ASSIGN {
				assign(nil, node.X)
			}
		case *ast.SendStmt:
			assign(elementOf(info.TypeOf(node.Chan)), node.Value)
		case *ast.IndexExpr:
			if indexed, ok := underlying(info.TypeOf(node.X)).(*types.Map); ok {
				assign(indexed.Key(), node.Index)
			}
		case *ast.CallExpr:
			for i, argument := range node.Args {
				assign(parameterOf(info, node, i), argument)
			}
		case *ast.CompositeLit:
			for i, element := range node.Elts {
				key, value := ast.Expr(nil), element
				if pair, ok := element.(*ast.KeyValueExpr); ok {
					key, value = pair.Key, pair.Value
				}
				literal := info.TypeOf(node)
				if pointer, ok := underlying(literal).(*types.Pointer); ok {
					literal = pointer.Elem()
				}
				target := elementOf(literal)
				switch composite := underlying(literal).(type) {
				case *types.Map:
					assign(composite.Key(), key)
				case *types.Struct:
					if key != nil {
						target = info.TypeOf(key)
					} else if i < composite.NumFields() {
						target = composite.Field(i).Type()
					}
				}
				assign(target, value)
			}
		}
		return true
	})
}

// parameterOf returns the type that a call's argument becomes, or nil.
func parameterOf(info *types.Info, call *ast.CallExpr, i int) types.Type {
	callee := info.Types[call.Fun]
	if callee.IsType() {
		return callee.Type
	}
	signature, ok := underlying(callee.Type).(*types.Signature)
	if _, spreads := info.TypeOf(call.Args[i]).(*types.Tuple); !ok || spreads {
		return nil
	}
	parameters := typesIn(signature.Params())
	if last := len(parameters) - 1; signature.Variadic() && i >= last && !call.Ellipsis.IsValid() {
		return elementOf(parameters[last])
	} else if i > last {
		return nil
	}
	return parameters[i]
}

func underlying(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return t.Underlying()
}

func elementOf(t types.Type) types.Type {
	if container, ok := underlying(t).(interface{ Elem() types.Type }); ok {
		return container.Elem()
	}
	return nil
}

func typesIn(tuple *types.Tuple) []types.Type {
	all := make([]types.Type, tuple.Len())
	for i := range all {
		all[i] = tuple.At(i).Type()
	}
	return all
}

// boxedNode leads on to the types inside named, since reflection and embedding reach their methods too.
func (g *graph) boxedNode(named *types.Named) *node {
	at := named.Obj().Pos()
	if g.boxed[at] == nil {
		boxed := nodeFor(g.boxed, at)
		eachNamed(named.Origin().Underlying(), func(inner *types.Named) { boxed.leadsTo(g.boxedNode(inner)) })
	}
	return g.boxed[at]
}

// eachNamed visits the defined types that t is made of, without going into them.
func eachNamed(t types.Type, visit func(*types.Named)) {
	switch t := t.(type) {
	case *types.Named:
		visit(t)
	case *types.Map:
		eachNamed(t.Key(), visit)
		eachNamed(t.Elem(), visit)
	case *types.Struct:
		for i := 0; i < t.NumFields(); i++ {
			eachNamed(t.Field(i).Type(), visit)
		}
	case *types.Tuple:
		for _, each := range typesIn(t) {
			eachNamed(each, visit)
		}
	case interface{ Elem() types.Type }:
		eachNamed(t.Elem(), visit)
	// An alias. Go 1.21, which must compile this, has no name for that type.
	case interface{ Rhs() types.Type }:
		eachNamed(t.Rhs(), visit)
	}
}
