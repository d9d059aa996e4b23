import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { flakelens } from "../../support/cli";
import { scratch } from "../../support/files";

export const cacheEnv = { FLAKELENS_CACHE: scratch(), GITHUB_BASE_REF: undefined, GITHUB_STEP_SUMMARY: undefined };

export const git = (cwd: string, ...args: string[]) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    encoding: "utf8",
  });

/** A repository whose branch main holds `files`. */
export function repository(files: Record<string, string>): string {
  const root = scratch(files);
  git(root, "init", "--quiet", "--initial-branch=main");
  git(root, "add", ".");
  git(root, "commit", "--quiet", "--message=base");
  return root;
}

export async function sweep(cwd: string, ...args: string[]) {
  const { code, stdout, stderr } = await flakelens(["sweep", "--json", ...args], { cwd, env: cacheEnv });
  assert.ok(stdout, stderr);
  const report = JSON.parse(stdout);
  const table = Object.fromEntries(report.tests.map(({ test, outcome }: any) => [test, outcome]));
  return { ...report, code, stderr, table };
}

/** `Selector` is sorted only with `sorts`. Its test then passes for certain, and else fails when the map's order says so. */
export const selector = (name: string, sorts: boolean) => ({
  [`${name}/selector.go`]: `package ${name}

import (
	"sort"
	"strings"
)

func Selector(labels map[string]bool) string {
	var keys []string
	for key := range labels {
		keys = append(keys, key)
	}
	sort.Strings(${sorts ? "keys" : "nil"})
	return strings.Join(keys, ",")
}

func Upper(text string) string { return strings.ToUpper(text) }
`,
  [`${name}/selector_test.go`]: `package ${name}

import "testing"

func TestSelector_${name}(t *testing.T) {
	if got := Selector(map[string]bool{"app": true, "tier": true}); got != "app,tier" {
		t.Errorf("the selector is %s, with password=hunter2hunter2", got)
	}
}

func TestUpper_${name}(t *testing.T) {
	if Upper("a") != "A" {
		t.Error("not upper")
	}
}
`,
});

export const GO_MOD = { "go.mod": "module example.com/swept\n\ngo 1.21\n" };
