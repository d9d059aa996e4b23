package main

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

var randomFunction = regexp.MustCompile(`^(math/rand|math/rand/v2|crypto/rand)\.(?:(Rand|Source)\.)?(\w+)$`)

// The hook's stand-in for each function that takes arguments.
var drawsWithArguments = byName(map[string]string{
	"Below":   "Intn Int31n Int63n IntN Int32N Int64N UintN Uint32N Uint64N N",
	"Bytes":   "Read",
	"Perm":    "Perm",
	"Shuffle": "Shuffle",
})

// How many bits each of the others gives. An int has all of its own but the sign.
var drawWidths = map[string]int{
	"Int": 0, "Int31": 31, "Int32": 31, "Int63": 63, "Int64": 63, "Uint32": 32, "Uint64": 64, "Float32": 24, "Float64": 53,
}

func findRandom(f *finder, node ast.Node) {
	f.findReplacedReader(node)
	call, name := f.callOf(node)
	if name == "io.ReadFull" && f.isCryptoReader(call.Args[0]) {
		s := f.addValue("random", call, call.Args[0])
		f.file.passCallee(s.ID, call, f.call("BytesFrom", s))
	}
	match := randomFunction.FindStringSubmatch(name)
	if match == nil {
		return
	}
	path, function, source := match[1], match[3], f.sourceOf(call, match[1])
	width, takesNothing := drawWidths[function]
	switch {
	case path == "crypto/rand" && function == "Int":
		if f.isCryptoReader(call.Args[0]) {
			s := f.addValue("random", call, call.Fun)
			f.file.passCallee(s.ID, call, f.call("BigBelow", s))
		}
	case f.watchSeed(call, function, source) || source == "":
	case drawsWithArguments[function] != "":
		s := f.addValue("random", call, call.Fun)
		f.file.passCallee(s.ID, call, f.call(drawsWithArguments[function], s)+source+", ")
	case takesNothing:
		f.addPlainDraw(call, source, width, strings.HasPrefix(function, "Float"))
	}
}

func (f *finder) addPlainDraw(call *ast.CallExpr, source string, width int, isFraction bool) {
	if parent, ok := f.parent().(*ast.BinaryExpr); ok && parent.Op == token.REM && withoutParens(parent.X) == call && f.isRepeatable(parent.Y) {
		s := f.addValue("random", parent, parent)
		f.file.wrap(s.ID, parent, f.call("Remainder", s)+source+", ", ", "+f.file.source(parent.Y)+")")
		return
	}
	function := "Bits"
	if isFraction {
		function = "Fraction"
	}
	s := f.addValue("random", call, call.Fun)
	f.file.wrap(s.ID, call, fmt.Sprintf("%s%s, %d, ", f.call(function, s), source, width), ")")
}

// sourceOf is the text that names the call's source to the hook. It is empty where that cannot be done.
func (f *finder) sourceOf(call *ast.CallExpr, path string) string {
	receiver := f.receiverOf(call)
	if receiver == nil {
		return f.hook + "." + map[string]string{"math/rand": "Global", "math/rand/v2": "GlobalV2", "crypto/rand": "Crypto"}[path]
	}
	if !f.isRepeatable(receiver) {
		return ""
	}
	text, t := f.file.source(receiver), f.typeOf(receiver)
	if len(f.unit.info.Selections[withoutParens(call.Fun).(*ast.SelectorExpr)].Index()) > 1 {
		field, _, _ := types.LookupFieldOrMethod(t, true, nil, "Rand")
		if field == nil {
			return ""
		}
		text, t = text+".Rand", field.Type()
	}
	if _, isPointer := t.(*types.Pointer); !(isPointer && isNamed(pointee(t), path+".Rand")) && !isNamed(t, path+".Source") {
		return ""
	}
	return f.hook + ".SourceOf(" + text + ")"
}

// watchSeed tells the hook how a source is seeded: see go/hook/seeds.go.
func (f *finder) watchSeed(call *ast.CallExpr, function, source string) bool {
	switch function {
	case "New":
		f.file.wrap(noSite, call.Fun, f.hook+".NewRand(", ")")
	case "NewSource", "NewPCG":
		f.file.passCallee(noSite, call, fmt.Sprintf("%s.%s(%t, ", f.hook, function, f.isRandomSeed(call)))
	case "Seed":
		if source == "" {
			source = "0"
		}
		f.file.wrap(noSite, call.Args[0], fmt.Sprintf("%s.Reseed(%s, %t, ", f.hook, source, f.isRandomSeed(call)), ")")
	default:
		return false
	}
	return true
}

// isRandomSeed reports whether the call's arguments read the clock finely, or draw from a global source.
func (f *finder) isRandomSeed(call *ast.CallExpr) (found bool) {
	for _, argument := range call.Args {
		ast.Inspect(argument, func(n ast.Node) bool {
			if inner, ok := n.(*ast.CallExpr); ok {
				name := f.nameOfCall(inner)
				match := randomFunction.FindStringSubmatch(name)
				readsClock := strings.Contains(name, "Nano") && f.receiverOf(inner) != nil && f.nameOfCall(f.receiverOf(inner)) == "time.Now"
				found = found || readsClock || match != nil && match[2] == "" && !strings.HasPrefix(match[3], "New")
			}
			return !found
		})
	}
	return found
}

// findReplacedReader finds where a test makes crypto/rand predictable.
func (f *finder) findReplacedReader(node ast.Node) {
	if call, name := f.callOf(node); name == "testing/cryptotest.SetGlobalRandom" {
		f.file.wrap(noSite, call.Args[0], f.hook+".FixesCrypto(", ")")
	}
	if assignment, ok := node.(*ast.AssignStmt); ok {
		for _, target := range assignment.Lhs {
			if f.isCryptoReader(target) {
				f.file.wrap(noSite, target, "*"+f.hook+".FixesCrypto(&", ")")
			}
		}
	}
}

func (f *finder) isCryptoReader(expression ast.Expr) bool {
	variable, ok := f.unit.info.Uses[lastIdent(expression)].(*types.Var)
	return ok && variable.Name() == "Reader" && variable.Pkg() != nil && variable.Pkg().Path() == "crypto/rand"
}
