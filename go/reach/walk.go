package main

import "go/ast"

// startDistance is the distance of a change that a test reaches only because it runs when the process starts.
const startDistance = 1000

// reaching returns those of a package's tests that reach a change.
func (g *graph) reaching(p *pkg, tests []*test) []*test {
	// What starts the process is walked once, and then counts as reached in every test's walk.
	atStart, _ := g.walk([]*node{g.testStart[p]}, 0, nil)
	shared := g.walks
	if atStart != nil {
		shared = 0
	}
	return filter(tests, func(t *test) bool {
		roots, closed := []*node{g.of[t.function]}, (*node)(nil)
		if t.suiteMethod != nil {
			roots, closed = append(roots, g.declared[t.suiteMethod.Pos()]), g.suiteRun
		}
		t.Reaches, t.Distance = g.walk(roots, shared, closed)
		if t.Reaches == nil && atStart != nil {
			t.Reaches, t.Distance = atStart, startDistance
		}
		if t.Reaches == nil && t.Kind == "ginkgo" {
			g.findSpecs(p, t, shared)
		}
		return t.Reaches != nil
	})
}

// findSpecs walks from each Ginkgo node, with the code of the containers around it.
func (g *graph) findSpecs(p *pkg, host *test, shared int) {
	around := map[ast.Node][]*node{}
	for _, d := range p.declarations() {
		roots := concat(around[d.syntax], []*node{g.of[d]})
		for _, inner := range d.inner {
			around[inner] = roots
		}
		if d.kind != ginkgoNode {
			continue
		}
		reached, distance := g.walk(append(roots, g.of[host.function]), shared, nil)
		if reached == nil {
			continue
		}
		host.SpecsAt = append(host.SpecsAt, g.prog.placeOf(d.syntax.(*ast.CallExpr)))
		if host.Reaches == nil || distance < host.Distance {
			host.Reaches, host.Distance = reached, distance
		}
	}
}

// walk goes breadth first from roots to the nearest change. It never enters closed, nor what walk number shared reached.
func (g *graph) walk(roots []*node, shared int, closed *node) (*change, int) {
	g.walks++
	isReached := func(n *node) bool { return n.mark == g.walks || (shared != 0 && n.mark == shared) }
	var next []*node
	reach := func(n *node) {
		if n != nil && n != closed && !isReached(n) {
			n.mark = g.walks
			next = append(next, n)
		}
	}
	for _, root := range roots {
		reach(root)
	}
	for distance := 0; len(next) > 0; distance++ {
		current := next
		next = nil
		for _, n := range current {
			if n.change != nil {
				return n.change, distance
			}
			for _, each := range n.next {
				reach(each)
			}
			for _, gate := range n.gates {
				if isReached(gate.other) {
					reach(gate.method)
				}
			}
		}
	}
	return nil, 0
}
