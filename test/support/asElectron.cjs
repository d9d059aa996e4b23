// Preloaded, this makes Node look like Electron run as Node, which is what desktop VS Code forks.
process.versions.electron = "39.0.0";
