//go:build ignore

// Package flakelenspatch makes a flake happen, by forcing the choices in choices.go. It is no part of a fix.
package flakelenspatch

import (
	"strconv"
	"time"
)

// A point is one pass of a numbered site, or with pass 0 every pass.
type point struct {
	site uint64
	pass int
}

type choice struct {
	at       point
	others   []point
	limit    time.Duration
	settings map[string]string
}

func (c choice) number(name string) int {
	value, _ := strconv.Atoi(c.settings[name])
	return value
}

// A rule acts at a point, or gives what decides the site's value.
type rule struct {
	point
	act func(pass int) any
}

var rules []rule

func on(p point, act func(pass int) any) { rules = append(rules, rule{p, act}) }

func At(site uint64) { arrive(site) }

func Then[T any](site uint64, value T) T {
	arrive(site)
	return value
}

func Clock(site uint64) any { return arrive(site) }

func Reading[T any](_ any, reading T) T { return reading }

func arrive(site uint64) (decider any) {
	pass := count(site)
	for _, r := range rules {
		if r.site == site && (r.pass == 0 || r.pass == pass) {
			if result := r.act(pass); result != nil {
				decider = result
			}
		}
	}
	return decider
}

// What goroutines share here is unseen by the race detector. A lock or an atomic would order them, and hide races.

//go:norace
func count(site uint64) int {
	passes[site]++
	return passes[site]
}

type flag struct{ value bool }

//go:norace
func (f *flag) raise(int) any {
	f.value = true
	return nil
}

//go:norace
func (f *flag) isUp() bool { return f.value }

// await naps once more than it must, so that the other goroutine can do what it came for.
func (f *flag) await(limit time.Duration) {
	for from, up := time.Now(), false; !up && time.Since(from) < limit; time.Sleep(200 * time.Microsecond) {
		up = f.isUp()
	}
}
