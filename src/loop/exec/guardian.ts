// A process that is killed outright cannot end its children, so a small shell waits to do it.
// Windows needs none: Node puts its children in a job object, which ends with it.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Each line lists the process groups that are alive. The input ends when this process does, in whatever way. */
const SCRIPT = `while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done`;

let input: Socket | undefined;

export function guardGroups(groups: number[]): void {
  input ??= startGuardian();
  input.write(`${groups.join(" ")}\n`);
}

function startGuardian(): Socket {
  // In a session of its own, it survives a signal to this process's whole group.
  const shell = spawn("/bin/sh", ["-c", SCRIPT], { cwd: "/", detached: true, stdio: ["pipe", "ignore", "ignore"] });
  const stdin = shell.stdin as Socket;
  // An image without a shell is a container, whose processes end together.
  shell.on("error", () => {}).unref();
  return stdin.on("error", () => {}).unref();
}
