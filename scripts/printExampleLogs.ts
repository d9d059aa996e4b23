// Rewrites examples/logs with what the examples print. Needs go, and ansible-playbook on PATH.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../src/core/userError";
import { projectRoot, runScript } from "./project";

const examples = join(projectRoot, "examples");

const LOGS: Record<string, { command: string; shows: RegExp[] }> = {
  "unit-tests.log": {
    // Threads far above the cores make the rare schedules come within minutes.
    command:
      "go test -race -trimpath -count=300000 -cpu=16 -failfast -timeout=0 ./rollout; go test -race -trimpath -count=300000 -cpu=16 -failfast -timeout=0 -run=HasEvent ./scheduler; go test -race -trimpath -count=1000 -failfast ./meter",
    shows: [/wrong rollout/, /Will retry[\s\S]*no Scheduled event/, /DATA RACE/],
  },
  "reaper.log": { command: "go run ./cmd/reaper", shows: [/has been modified/] },
  "maintenance.log": {
    command: "ansible-playbook -i node-a, -c local -e ansible_python_interpreter=python3 playbooks/maintenance.yml",
    shows: [/FAILED!.*has been modified/],
  },
};

runScript(() => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(LOGS);
  for (const [name, { command, shows }] of Object.entries(LOGS).filter(([name]) => names.includes(name))) {
    const printed = spawnSync("sh", ["-c", `{ ${command}; } 2>&1 | cat`], { cwd: examples, encoding: "utf8" }).stdout;
    const missing = shows.find((pattern) => !pattern.test(printed));
    if (missing) throw new UserError(`This run did not print ${missing}:\n${printed}`, { hint: "Run it again." });
    writeFileSync(join(examples, "logs", name), printed.replaceAll(examples, "."));
  }
});
