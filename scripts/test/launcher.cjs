#!/usr/bin/env node
// The program that @vscode/test-electron spawns in place of desktop VS Code.
require("tsx/cjs");
require("./hostOnCodeServer.ts");
