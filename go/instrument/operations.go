package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const (
	operationLog  = "log"
	operationCall = "call"
	// The call may synchronise where no site can see it.
	operationIO = "io"
)

var functionOperations = byName(map[string]string{
	"lock":   "sync.Mutex.Lock sync.Mutex.TryLock sync.RWMutex.Lock sync.RWMutex.RLock sync.RWMutex.TryLock sync.RWMutex.TryRLock sync.Locker.Lock",
	"unlock": "sync.Mutex.Unlock sync.RWMutex.Unlock sync.RWMutex.RUnlock sync.Locker.Unlock",
	"wait":   "sync.WaitGroup.Wait sync.Cond.Wait testing/synctest.Wait golang.org/x/sync/errgroup.Group.Wait",
	"signal": "sync.WaitGroup.Done sync.Cond.Signal sync.Cond.Broadcast",
	"once":   "sync.Once.Do",
	"go":     "sync.WaitGroup.Go golang.org/x/sync/errgroup.Group.Go",
	"atomic": "sync.WaitGroup.Add sync.Pool.Get sync.Pool.Put",
	"sleep":  "time.Sleep runtime.Gosched",
	"timer":  "time.AfterFunc time.NewTimer time.NewTicker time.Tick time.Timer.Reset time.Timer.Stop time.Ticker.Reset time.Ticker.Stop",
	"cancel": "context.Context.Err context.Cause context.WithTimeout context.WithDeadline context.AfterFunc",

	operationIO:   "fmt.Print fmt.Printf fmt.Println fmt.Fprint fmt.Fprintf fmt.Fprintln",
	operationCall: "time.Now time.Since time.Until testing.T.Run testing.common.Cleanup testing.TB.Cleanup",
})

// Any other package of the standard library neither blocks nor touches anything shared.
var packageOperations = byName(map[string]string{
	"atomic":      "sync/atomic",
	operationIO:   "os os/exec os/signal io io/ioutil bufio net net/http net/http/httptest net/rpc crypto/tls database/sql syscall",
	operationCall: "log log/slog container/list container/heap container/ring encoding/json encoding/gob",
})

var logMethods = strings.Fields("Log Logf Error Errorf Fatal Fatalf Fail FailNow Skip Skipf SkipNow")

// A step is one operation of a statement.
type step struct {
	node         ast.Node
	operation    string
	operand      ast.Expr // its channel, lock or other object, if the hook can be told that
	needsAddress bool
}

func (s step) synchronises() bool  { return rank(s.operation) > rank(operationIO) }
func (s step) touchesShared() bool { return rank(s.operation) >= rank(operationIO) }

func rank(operation string) int {
	switch operation {
	case "", "statement":
		return 0
	case operationLog:
		return 1
	case operationCall:
		return 2
	case operationIO:
		return 3
	}
	return 4
}

// weightiest is the last of the highest rank, and so the outermost.
func weightiest(steps []step) (main step) {
	for _, each := range steps {
		if rank(each.operation) >= rank(main.operation) {
			main = each
		}
	}
	return main
}

// stepsOf lists what a statement's head does, in the order of evaluation, without the bodies of function literals.
func (f *finder) stepsOf(statement ast.Stmt, head []ast.Node) (steps []step) {
	var open []ast.Node
	for _, root := range head {
		ast.Inspect(root, func(n ast.Node) bool {
			if n == nil {
				n, open = open[len(open)-1], open[:len(open)-1]
				if own := f.stepOf(n); own.operation != "" {
					steps = append(steps, own)
				}
				return false
			}
			_, isLiteral := n.(*ast.FuncLit)
			if expression, ok := n.(ast.Expr); isLiteral || ok && f.isConstant(expression) {
				return false
			}
			open = append(open, n)
			return true
		})
	}
	switch s := statement.(type) {
	case *ast.SelectStmt:
		steps = append(steps, step{node: s, operation: "select"})
	case *ast.RangeStmt:
		if _, ok := f.coreOf(s.X).(*types.Chan); ok {
			steps = append(steps, step{node: s, operation: "range", operand: s.X})
		}
	case *ast.GoStmt:
		// Its call is made by the new goroutine.
		steps = slices.DeleteFunc(steps, func(each step) bool { return each.node == s.Call })
		steps = append(steps, step{node: s, operation: "go"})
	}
	return steps
}

func (f *finder) stepOf(node ast.Node) step {
	switch n := node.(type) {
	case *ast.SendStmt:
		return f.withOperand(step{node: n, operation: "send"}, n.Chan, n.Value)
	case *ast.UnaryExpr:
		if n.Op == token.ARROW && f.nameOfCall(n.X) == "time.After" {
			return step{node: n, operation: "sleep"}
		} else if n.Op == token.ARROW {
			return f.withOperand(step{node: n, operation: "receive"}, n.X)
		}
	case *ast.CallExpr:
		s := step{node: n, operation: f.operationOfCall(n)}
		if !s.synchronises() || s.operation == "timer" || s.operation == "sleep" {
			return s
		}
		if receiver := f.receiverOf(n); receiver != nil {
			return f.withOperand(s, receiver, n.Args...)
		} else if len(n.Args) > 0 && (s.operation == "close" || s.operation == "atomic") {
			return f.withOperand(s, n.Args[0], n.Args[1:]...)
		}
		return s
	}
	return step{}
}

// withOperand leaves the operand out where passing it through the hook would read it ahead of a later call that may
// change it. Go does not define that order, but programs rely on the compiler's.
func (f *finder) withOperand(s step, operand ast.Expr, later ...ast.Expr) step {
	_, isVariable := operand.(*ast.Ident)
	if address, ok := operand.(*ast.UnaryExpr); ok && address.Op == token.AND {
		_, isVariable = address.X.(*ast.Ident)
	} else {
		_, isStruct := f.coreOf(operand).(*types.Struct)
		isVariable = isVariable && isStruct
	}
	for _, each := range later {
		if _, isLiteral := each.(*ast.FuncLit); !isVariable && !isLiteral && f.hasEffects(each) {
			return s
		}
	}
	switch core := f.coreOf(operand).(type) {
	case *types.Chan, *types.Pointer:
		s.operand = operand
	case *types.Interface:
		// A type parameter may be of any size.
		if _, isParameter := f.typeOf(operand).(*types.TypeParam); !isParameter && core.IsMethodSet() {
			s.operand = operand
		}
	case *types.Struct:
		if f.unit.info.Types[operand].Addressable() {
			s.operand, s.needsAddress = operand, true
		}
	}
	return s
}

func (f *finder) operationOfCall(call *ast.CallExpr) string {
	callee := f.unit.info.Types[call.Fun]
	switch {
	case callee.IsBuiltin() && lastName(call.Fun) == "close":
		return "close"
	case callee.IsBuiltin() && lastName(call.Fun) == "len" && len(call.Args) == 1:
		if _, ok := f.coreOf(call.Args[0]).(*types.Chan); ok {
			return operationIO
		}
		return ""
	case callee.IsType() || callee.IsBuiltin():
		return ""
	}
	if function := calleeOf(f.unit.info, call); function != nil {
		return f.operationOfFunction(function)
	}
	if t := f.typeOf(call.Fun); isNamed(t, "context.CancelFunc") || isNamed(t, "context.CancelCauseFunc") {
		return "cancel"
	}
	return operationCall
}

func (f *finder) operationOfFunction(function *types.Func) string {
	if function.Pkg() == nil {
		return ""
	}
	name, path := fullName(function), function.Pkg().Path()
	switch {
	case functionOperations[name] != "":
		return functionOperations[name]
	case strings.HasPrefix(name, "sync.Map."):
		return "atomic"
	case path == "testing" && slices.Contains(logMethods, function.Name()):
		return operationLog
	case f.unit.isStandard(path):
		return packageOperations[path]
	}

	signature := function.Type().(*types.Signature)
	receiver := signature.Recv()
	if receiver != nil && signature.Params().Len()+signature.Results().Len() == 0 {
		switch function.Name() {
		case "Lock", "RLock":
			return "lock"
		case "Unlock", "RUnlock":
			return "unlock"
		}
	}
	// What an interface hides is unknown. A function of this package has sites of its own.
	if receiver != nil && types.IsInterface(receiver.Type()) {
		return operationIO
	}
	takesContext := signature.Params().Len() > 0 && isNamed(signature.Params().At(0).Type(), "context.Context")
	if path != f.unit.ImportPath && (takesContext || receiver != nil && isConcurrent(pointee(receiver.Type()), 2)) {
		return operationIO
	}
	return operationCall
}

// packagesEntered lists the other packages, outside the standard library, whose shared objects the steps use: by a
// method of an interface, or of a type that is made for several goroutines.
func (f *finder) packagesEntered(steps []step) (paths []string) {
	for _, each := range steps {
		call, ok := each.node.(*ast.CallExpr)
		if !ok {
			continue
		}
		function := calleeOf(f.unit.info, call)
		if function == nil || function.Pkg() == nil {
			continue
		}
		path, receiver := function.Pkg().Path(), function.Type().(*types.Signature).Recv()
		isShared := receiver != nil && (types.IsInterface(receiver.Type()) || isConcurrent(pointee(receiver.Type()), 2))
		if isShared && path != f.unit.ImportPath && !f.unit.isStandard(path) && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// isConcurrent reports whether a type holds a channel, a lock or an atomic value, up to some fields deep.
func isConcurrent(t types.Type, depth int) bool {
	if named, ok := t.(*types.Named); ok && named.Obj().Pkg() != nil {
		if path := named.Obj().Pkg().Path(); path == "sync" || path == "sync/atomic" {
			return true
		}
	}
	switch underlying := t.Underlying().(type) {
	case *types.Chan:
		return true
	case *types.Struct:
		for index := 0; depth > 0 && index < underlying.NumFields(); index++ {
			if isConcurrent(pointee(underlying.Field(index).Type()), depth-1) {
				return true
			}
		}
	}
	return false
}
