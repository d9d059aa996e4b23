package main

import (
	"go/ast"
	"go/token"
	"strings"
)

// What a statement does is judged by syntax alone: types would need the whole build, and a wrong guess
// only costs the search a few runs.

const (
	operationIO   = "io"
	operationCall = "call"
)

var methodOperations = byName(map[string]string{
	"lock":      "Lock RLock TryLock TryRLock Acquire TryAcquire",
	"unlock":    "Unlock RUnlock Release",
	"wait":      "Wait",
	"signal":    "Done Signal Broadcast",
	"once":      "Do",
	"go":        "Go",
	"atomic":    "Add Load Store Swap CompareAndSwap CompareAndDelete LoadOrStore LoadAndDelete Inc Dec CAS",
	"timer":     "Sleep AfterFunc NewTimer NewTicker Tick Reset",
	"cancel":    "Stop Close Cancel Shutdown ShutDown Err WithTimeout WithDeadline",
	operationIO: "Get Put Set List Watch Create Update UpdateStatus Patch Delete Remove Rename Read Write ReadFile WriteFile Flush Send Recv Dial Listen Accept Serve Start Run",
})

// Calls that neither block nor touch anything shared.
var (
	quietPackages  = setOf("fmt strings strconv bytes errors math bits sort slices maps unicode utf8 reflect path filepath regexp cmp hex base64 binary")
	quietFunctions = setOf("append cap clear complex copy delete imag len make max min new panic print println real recover " +
		"any bool byte error float32 float64 int int8 int16 int32 int64 rune string uint uint8 uint16 uint32 uint64 uintptr")
	quietMethods = setOf("Helper Error Errorf Fatal Fatalf Fail FailNow Skip Skipf SkipNow Parallel")
)

// operationOf names the weightiest thing that the nodes do, leaving out the bodies of function literals.
func operationOf(nodes ...ast.Node) (operation string) {
	for _, node := range nodes {
		ast.Inspect(node, func(n ast.Node) bool {
			if found := ownOperation(n); rank(found) > rank(operation) {
				operation = found
			}
			_, isLiteral := n.(*ast.FuncLit)
			return !isLiteral
		})
	}
	return operation
}

func rank(operation string) int {
	switch operation {
	case "":
		return 0
	case operationCall:
		return 1
	case operationIO:
		return 2
	}
	return 3
}

func ownOperation(node ast.Node) string {
	switch n := node.(type) {
	case *ast.GoStmt:
		return "go"
	case *ast.SendStmt:
		return "send"
	case *ast.UnaryExpr:
		if n.Op == token.ARROW {
			return "receive"
		}
	case *ast.CallExpr:
		return callOperation(n)
	}
	return ""
}

func callOperation(call *ast.CallExpr) string {
	switch callee := call.Fun.(type) {
	case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.InterfaceType, *ast.ParenExpr:
		return ""
	case *ast.Ident:
		switch {
		case callee.Name == "close":
			return "close"
		case strings.Contains(strings.ToLower(callee.Name), "cancel"):
			return "cancel"
		case quietFunctions[callee.Name]:
			return ""
		}
	case *ast.SelectorExpr:
		owner, name := "", callee.Sel.Name
		if ident, ok := callee.X.(*ast.Ident); ok {
			owner = ident.Name
		}
		switch {
		case owner == "atomic":
			return "atomic"
		case quietPackages[owner] || quietMethods[name]:
			return ""
		case methodOperations[name] != "":
			return methodOperations[name]
		case strings.HasPrefix(name, "cancel"):
			return "cancel"
		}
	}
	return operationCall
}

// mayRangeOverChannel rules out loops with two variables, over literals, or whose variable is used as an index.
func mayRangeOverChannel(loop *ast.RangeStmt) bool {
	switch x := loop.X.(type) {
	case *ast.BasicLit, *ast.CompositeLit, *ast.SliceExpr:
		return false
	case *ast.CallExpr:
		if callOperation(x) == "" {
			return false
		}
	}
	if loop.Value != nil {
		return false
	}
	key, indexes := lastName(loop.Key), false
	ast.Inspect(loop.Body, func(n ast.Node) bool {
		if index, ok := n.(*ast.IndexExpr); ok && key != "" && lastName(index.Index) == key && lastName(index.X) == lastName(loop.X) {
			indexes = true
		}
		return !indexes
	})
	return !indexes
}

// goroutineEntries holds the names of the functions that the package's go statements start.
func goroutineEntries(files []*sourceFile) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		ast.Inspect(file.syntax, func(n ast.Node) bool {
			if start, ok := n.(*ast.GoStmt); ok {
				names[lastName(start.Call.Fun)] = true
			}
			return true
		})
	}
	return names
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

// lastName is c in c, a.b.c, *c and c[T].
func lastName(expression ast.Expr) string {
	switch e := expression.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.StarExpr:
		return lastName(e.X)
	case *ast.ParenExpr:
		return lastName(e.X)
	case *ast.IndexExpr:
		return lastName(e.X)
	case *ast.IndexListExpr:
		return lastName(e.X)
	}
	return ""
}

func byName(namesByOperation map[string]string) map[string]string {
	operations := map[string]string{}
	for operation, names := range namesByOperation {
		for _, name := range strings.Fields(names) {
			operations[name] = operation
		}
	}
	return operations
}

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for _, name := range strings.Fields(names) {
		set[name] = true
	}
	return set
}
