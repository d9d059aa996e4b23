// Preloaded, this makes Node look like Electron run as Node, which is what desktop VS Code forks.
process.versions.electron = "39.0.0";

// Lets a test see that this was loaded, and for which command.
const mark = process.env.ELECTRON_MARK;
if (mark) require("node:fs").appendFileSync(mark, `${process.argv.join(" ")}\n`);
