package main

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"
)

const (
	manifestName = "package.json"
	sizesName    = "sizes.json"
)

// A cacheEntry is the directory of one instrumented package.
type cacheEntry string

func (e cacheEntry) pathOf(name string) string { return filepath.Join(string(e), name) }

func (e cacheEntry) manifestPath() string { return e.pathOf(manifestName) }

// isWhole also marks the entry as used.
func (e cacheEntry) isWhole() bool {
	var sizes map[string]int64
	text, err := os.ReadFile(e.pathOf(sizesName))
	if err != nil || json.Unmarshal(text, &sizes) != nil {
		return false
	}
	for name, size := range sizes {
		if info, err := os.Stat(e.pathOf(name)); err != nil || info.Size() != size {
			return false
		}
	}
	_ = os.Chtimes(string(e), time.Now(), time.Now()) // only pruning looks at it
	return true
}

// write makes the entry appear all at once, since other loops share the cache.
func (e cacheEntry) write(m *manifest, files map[string][]byte) (err error) {
	if files[manifestName], err = json.Marshal(m); err != nil {
		return err
	}
	sizes := map[string]int{}
	for name, text := range files {
		sizes[name] = len(text)
	}
	if files[sizesName], err = json.Marshal(sizes); err != nil {
		return err
	}

	cache := filepath.Dir(string(e))
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	unfinished, err := os.MkdirTemp(cache, "unfinished")
	if err != nil {
		return err
	}
	defer os.RemoveAll(unfinished)
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(unfinished, name), text, 0o600); err != nil {
			return err
		}
	}
	if os.Rename(unfinished, string(e)) == nil || e.isWhole() {
		return nil
	}
	if err := os.RemoveAll(string(e)); err != nil {
		return err
	}
	return os.Rename(unfinished, string(e))
}

// cacheKey covers all that a package's sites depend on, the types of its imports included.
func (b *build) cacheKey(u *unit) string {
	hash := sha256.New()
	fmt.Fprintln(hash, ownVersion(), b.Hook, u.number, u.Depth, u.Lines, u.Debug, u.languageVersion(), b.digestOf(u))
	if tests := u.testFiles(); len(tests) > 0 {
		b.hashFiles(hash, u, tests)
		// What the tests import is only known once they are parsed.
		for _, other := range b.units {
			fmt.Fprintln(hash, b.digestOf(other))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

func (b *build) digestOf(u *unit) string {
	if u.digest == "" {
		u.digest = "an import cycle"
		hash := sha256.New()
		fmt.Fprintln(hash, u.ImportPath, u.Dir)
		b.hashFiles(hash, u, u.ownFiles())
		for _, imported := range u.imports {
			fmt.Fprintln(hash, b.digestOf(imported))
		}
		u.digest = hex.EncodeToString(hash.Sum(nil))
	}
	return u.digest
}

// hashFiles reads the files that are to be copied. Any other is known well enough by its size and time.
func (b *build) hashFiles(hash io.Writer, u *unit, names []string) {
	for _, name := range names {
		path, _ := b.sourceOf(filepath.Join(u.Dir, name))
		if u.Depth == "" {
			fmt.Fprintln(hash, path, stampOf(path))
			continue
		}
		text, err := os.ReadFile(path)
		fmt.Fprintln(hash, path, len(text), err)
		hash.Write(text)
	}
}

var ownVersion = sync.OnceValue(func() string {
	path, _ := os.Executable()
	return runtime.Version() + path + stampOf(path)
})

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}
