package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

var (
	// The hook has stand-ins with the same names.
	mapIterator = regexp.MustCompile(`^maps\.(?:All|Keys|Values)$`)
	// These give a slice in a map's order. Their own ranges get no site, since dependencies mostly get none.
	mapLister = regexp.MustCompile(`^(?:(?:golang.org/x/exp/maps|github.com/samber/lo)\.(?:Keys|Values)|k8s.io/(?:apimachinery/pkg/util/sets|utils/set)\.\w+\.UnsortedList)$`)
)

func findMapOrder(f *finder, node ast.Node) {
	if loop, ok := node.(*ast.RangeStmt); ok {
		f.steerRange(loop)
		return
	}
	call, name := f.callOf(node)
	switch {
	case name == "reflect.Value.MapKeys":
		s := f.addValue("map", call, f.receiverOf(call))
		f.file.wrap(s.ID, call, f.call("ReflectedKeys", s), ")")
	case name == "sync.Map.Range" && f.isRepeatable(f.receiverOf(call)) && isNamed(pointee(f.typeOf(f.receiverOf(call))), "sync.Map"):
		s := f.addValue("map", call, f.receiverOf(call))
		f.file.passCallee(s.ID, call, f.call("SyncRange", s)+f.file.source(f.receiverOf(call))+".Load, ")
	case mapLister.MatchString(name) && len(call.Args) <= 1:
		s := f.addValue("map", call, call)
		f.file.wrap(s.ID, call, f.call("Unordered", s), ")")
	case mapIterator.MatchString(name) && !hasTypeArguments(call):
		s := f.addValue("map", call, call.Args[0])
		f.file.passCallee(s.ID, call, f.call(lastName(call.Fun), s))
	}
}

func hasTypeArguments(call *ast.CallExpr) bool {
	switch withoutParens(call.Fun).(type) {
	case *ast.IndexExpr, *ast.IndexListExpr:
		return true
	}
	return false
}

// steerRange keeps the range clause, and so the meaning of its variables: see Order in go/hook/maporder.go.
func (f *finder) steerRange(loop *ast.RangeStmt) {
	if _, isMap := f.coreOf(loop.X).(*types.Map); !isMap || loop.Tok != token.DEFINE || !f.mayTakeLabels() {
		return
	}
	s := f.addValue("map", loop, loop.X)
	order := s.variable("Order")
	var variables []string
	steer := fmt.Sprintf("if %s.Steered() { if !%[1]s.Next() { break }", order)
	for index, variable := range present(loop.Key, loop.Value) {
		name := f.file.source(variable)
		if variables = append(variables, name); name != "_" {
			steer += fmt.Sprintf("; %s = %s.%s()", name, order, [...]string{"Key", "Value"}[index])
		}
	}
	clause := fmt.Sprintf("); %sfor %s := range %s.Range()", f.takeLabels(s), strings.Join(variables, ", "), order)

	// The map's expression stays where it is, and the clause moves behind it.
	f.file.replace(s.ID, loop.For, loop.X.Pos(), fmt.Sprintf("{%s := %s", order, f.call("Map", s)))
	f.file.insertAfter(s.ID, f.file.offset(loop.X.End()), clause)
	f.file.insertAfter(s.ID, f.file.offset(loop.Body.Lbrace)+1, steer+" };")
	f.file.wrap(s.ID, loop, "", "}")
}
