package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A node is a declaration, or a fact about a test: that it puts a type into an interface, calls a method
// through an interface, or links a package.
type node struct {
	change *change
	next   []*node
	gates  []gate
	// mark is the number of the last walk that reached the node.
	mark int
}

// A gate leads to a method once both its own node and other are reached.
type gate struct{ other, method *node }

func addGate(a, b, method *node) {
	a.gates = append(a.gates, gate{b, method})
	b.gates = append(b.gates, gate{a, method})
}

// A graph says what each piece of the user's code can lead to. It is rapid type analysis, for each test on its own:
// a method is reached if it is named, or if the test both puts its type into an interface and calls such a method.
type graph struct {
	prog *program
	of   map[*declaration]*node
	// Objects are known by where they are declared, which also holds for the instances of a generic one.
	declared map[token.Pos]*node
	boxed    map[token.Pos]*node
	dispatch map[methodShape]*node
	// byName holds the methods of each name, for calls whose receiver has no known type.
	byName map[string]*node
	// reflection is reached by code that can call any exported method, and suiteRun by a whole testify suite.
	reflection, suiteRun *node
	reflecting           map[*types.Package]bool
	// start is what runs because a package is linked, and testStart what runs before the package's own tests.
	start, testStart map[*pkg]*node
	walks            int
}

func (prog *program) buildGraph(tested []*pkg) *graph {
	g := &graph{
		prog: prog, of: map[*declaration]*node{}, declared: map[token.Pos]*node{}, boxed: map[token.Pos]*node{},
		dispatch: map[methodShape]*node{}, byName: map[string]*node{}, reflection: &node{}, suiteRun: &node{},
		reflecting: map[*types.Package]bool{}, start: map[*pkg]*node{}, testStart: map[*pkg]*node{},
	}
	linked := prog.typeCheck(tested)
	local := filter(linked, (*pkg).isLocal)
	for _, p := range linked {
		g.start[p], g.testStart[p] = &node{change: p.change}, &node{change: p.testChange}
		g.reflecting[p.types] = p.reflectsAny() && p.ImportPath != suitePackage
		for _, d := range p.declarations() {
			g.of[d] = &node{change: d.change}
			for _, name := range d.defines {
				g.declared[name.Pos()] = g.of[d]
			}
		}
	}
	for _, p := range linked {
		g.addStart(p)
	}
	calledByDependencies := methodsCalledBy(linked)
	for _, p := range local {
		for _, d := range p.declarations() {
			g.addReferences(p, d)
			g.addBoxing(p.info, d)
			if d.kind == method {
				g.addMethod(p.info, d, calledByDependencies)
			}
		}
	}
	return g
}

func nodeFor[K comparable](nodes map[K]*node, key K) *node {
	if nodes[key] == nil {
		nodes[key] = &node{}
	}
	return nodes[key]
}

func (n *node) leadsTo(next *node) {
	if next != nil {
		n.next = append(n.next, next)
	}
}

func (g *graph) addStart(p *pkg) {
	for _, imported := range g.prog.imported(p.Imports) {
		g.start[p].leadsTo(g.start[imported])
	}
	for _, imported := range append(g.prog.imported(p.testImports()), p) {
		g.testStart[p].leadsTo(g.start[imported])
	}
	for _, d := range p.declarations() {
		if d.file.isTest() && (d.name == "TestMain" || g.runsAtStart(p, d)) {
			g.testStart[p].leadsTo(g.of[d])
		} else if g.runsAtStart(p, d) {
			g.start[p].leadsTo(g.of[d])
		}
	}
}

// runsAtStart leaves out a variable that only a dependency initializes, such as a new error: it matters where it is used.
func (g *graph) runsAtStart(p *pkg, d *declaration) bool {
	runs := d.runsUnnamed()
	if d.kind == variable {
		d.eachStartingCall(func(call *ast.CallExpr) {
			_, isLiteral := call.Fun.(*ast.FuncLit)
			callee, isFunction := p.info.Uses[calleeName(call)].(*types.Func)
			runs = runs || isLiteral || (isFunction && g.declared[callee.Pos()] != nil)
		})
	}
	return runs
}

func (g *graph) addReferences(p *pkg, d *declaration) {
	from := g.of[d]
	seen := map[*node]bool{}
	add := func(next *node) {
		if !seen[next] {
			seen[next] = true
			from.leadsTo(next)
		}
	}
	d.inspect(func(syntax ast.Node) bool {
		if selector, ok := syntax.(*ast.SelectorExpr); ok && p.info.Uses[selector.Sel] == nil {
			add(nodeFor(g.byName, selector.Sel.Name))
		}
		name, _ := syntax.(*ast.Ident)
		object := p.info.Uses[name]
		if object == nil {
			if _, defines := p.info.Defs[name]; name != nil && !defines && g.prog.removed[name.Name] != nil {
				add(&node{change: g.prog.removed[name.Name]})
			}
			return true
		}
		add(g.declared[object.Pos()])
		if called, ok := object.(*types.Func); ok {
			if receiver := signatureOf(called).Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
				add(nodeFor(g.dispatch, shapeOf(called)))
			}
			if g.reflecting[called.Pkg()] || (called.Pkg() != nil && called.Pkg().Path() == "reflect" && findsMethod(called.Name())) {
				add(g.reflection)
			}
			if called.Pkg() != nil && called.Pkg().Path() == suitePackage && called.Name() == "Run" && signatureOf(called).Recv() == nil {
				add(g.suiteRun)
			}
		}
		return true
	})
}

func (g *graph) addMethod(info *types.Info, d *declaration, calledByDependencies func(methodShape) bool) {
	declared, ok := info.Defs[d.defines[0]].(*types.Func)
	if !ok || signatureOf(declared).Recv() == nil {
		return
	}
	nodeFor(g.byName, declared.Name()).leadsTo(g.of[d])
	eachNamed(signatureOf(declared).Recv().Type(), func(receiver *types.Named) {
		boxed := g.boxedNode(receiver)
		addGate(boxed, nodeFor(g.dispatch, shapeOf(declared)), g.of[d])
		switch {
		case !declared.Exported():
		case strings.HasPrefix(declared.Name(), "Test") && g.prog.byPath[suitePackage] != nil:
			addGate(boxed, g.suiteRun, g.of[d])
		case calledByDependencies(shapeOf(declared)):
			boxed.leadsTo(g.of[d])
		default:
			addGate(boxed, g.reflection, g.of[d])
		}
	})
}

func methodsCalledBy(packages []*pkg) func(methodShape) bool {
	// The error interface is in no package.
	shapes, names := map[methodShape]bool{{"Error", 0, 1}: true}, map[string]bool{}
	for _, p := range packages {
		for _, f := range p.files {
			for _, shape := range f.summary.interfaceMethods {
				shapes[shape] = true
			}
			for _, name := range f.summary.reflectedNames {
				names[name] = true
			}
		}
	}
	return func(shape methodShape) bool { return shapes[shape] || names[shape.name] }
}

func signatureOf(function *types.Func) *types.Signature {
	if signature, ok := function.Type().(*types.Signature); ok {
		return signature
	}
	return new(types.Signature)
}

func shapeOf(method *types.Func) methodShape {
	return methodShape{method.Name(), signatureOf(method).Params().Len(), signatureOf(method).Results().Len()}
}
