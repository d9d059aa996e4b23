// Instrument writes copies of Go files that call the hook at each site, or the files of a patch.
// It reads a request as JSON and answers with JSON: src/loop/choices/instrumenter.ts describes the fields.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

type request struct {
	Hook     string // its import path
	Cache    string
	Go       goCommand
	Overlay  map[string]string
	Packages []packageRequest
	Patch    *patchRequest
}

type goCommand struct {
	Path       string
	Directory  string
	BuildFlags []string
}

type packageRequest struct {
	ImportPath   string
	Dir          string
	GoFiles      []string
	CgoFiles     []string
	TestGoFiles  []string
	XTestGoFiles []string
	Imports      []string
	Module       *struct{ GoVersion string }
	Depth        depth
	Lines        map[string][]int
	Debug        *debugRequest
}

// A depth says which statements of a package get sites. It is empty for a package that is not instrumented.
type depth string

const (
	depthNone       depth = "none"
	depthSync       depth = "sync"       // those that synchronise, or may do so out of sight
	depthCalls      depth = "calls"      // also those that call anything
	depthStatements depth = "statements" // all
)

func main() {
	debug.SetGCPercent(400)
	allowGenericAliases()
	if err := serve(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func serve() error {
	var req request
	if err := json.NewDecoder(os.Stdin).Decode(&req); err != nil {
		return err
	}
	if req.Patch != nil {
		files, err := writePatch(req)
		if err != nil {
			return err
		}
		return json.NewEncoder(os.Stdout).Encode(files)
	}
	manifests, err := instrument(req)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(map[string][]string{"packages": manifests})
}

// This module's go line would have go/types reject them. They came with Go 1.24, and the setting went with 1.27.
func allowGenericAliases() {
	if minor := minorVersion(runtime.Version()); 24 <= minor && minor < 27 {
		os.Setenv("GODEBUG", strings.TrimPrefix(os.Getenv("GODEBUG")+",gotypesalias=1", ","))
	}
}
