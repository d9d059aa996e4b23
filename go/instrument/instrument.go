package main

import (
	"errors"
	"path/filepath"
	"runtime"
	"sync"
)

// A manifest is what the cache holds about one package. Site ids count from 0 in each.
type manifest struct {
	Sites    []site            `json:"sites"`
	Extra    []extraSite       `json:"extra"`
	Copies   map[string]string `json:"copies"`
	Tests    []string          `json:"tests"`
	Examples []string          `json:"examples"`
	Problems []string          `json:"problems"`
}

type extraSite struct {
	File string `json:"file"`
	Line int    `json:"line"`
	ID   int    `json:"id"`
}

// instrument gives the path of each instrumented package's manifest.
func instrument(req request) ([]string, error) {
	b := newBuild(req)
	manifests := []string{}
	var missing []*unit
	for _, u := range b.units {
		if u.Depth == "" {
			continue
		}
		u.entry = cacheEntry(filepath.Join(req.Cache, b.cacheKey(u)))
		manifests = append(manifests, u.entry.manifestPath())
		if !u.entry.isWhole() {
			missing = append(missing, u)
		}
	}
	if err := b.loadTypes(missing); err != nil {
		return nil, err
	}
	faults := make([]error, len(missing))
	inParallel(len(missing), func(index int) { faults[index] = b.instrumentUnit(missing[index]) })
	return manifests, errors.Join(faults...)
}

func (b *build) instrumentUnit(u *unit) error {
	m := findAll(u, hookName, nil)
	copies := map[string][]byte{}
	for _, file := range u.files {
		if len(file.edits) > 0 {
			file.importAfterPackageClause(hookName, b.Hook)
			file.allowGenerics(u.languageVersion())
			copies[filepath.Base(file.path)] = file.rewritten()
			m.Copies[file.path] = u.entry.pathOf(filepath.Base(file.path))
		}
	}
	return u.entry.write(m, copies)
}

// findAll lists a package's sites, and leaves in each file the edits that they need.
func findAll(u *unit, hook string, numbers map[uint64]uint64) *manifest {
	m := &manifest{[]site{}, []extraSite{}, map[string]string{}, []string{}, []string{}, append([]string{}, u.problems...)}
	entries := goroutineEntries(u)
	for _, file := range u.files {
		if file.fromOverlay {
			continue
		}
		if file.isTest {
			announceTests(file, m)
		}
		findSites(&finder{file: file, unit: u, manifest: m, hook: hook, numbers: numbers, entries: entries})
	}
	return m
}

func inParallel(count int, work func(index int)) {
	var workers sync.WaitGroup
	indexes := make(chan int)
	for worker := 0; worker < runtime.GOMAXPROCS(0); worker++ {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for index := range indexes {
				work(index)
			}
		}()
	}
	for index := 0; index < count; index++ {
		indexes <- index
	}
	close(indexes)
	workers.Wait()
}
