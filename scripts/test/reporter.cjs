// Mocha's spec reporter, which also leaves its outcome for the closing lines of `npm test`.
const { writeFileSync } = require("node:fs");
const { reporters } = require("mocha");

module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    const failed = [];
    runner.on("fail", (test, error) => failed.push({ title: test.fullTitle(), error: error.stack ?? error.message }));
    runner.once("end", () => {
      writeFileSync(process.env.FLAKELENS_TEST_OUTCOME, JSON.stringify({ passed: runner.stats.passes, failed }));
    });
  }
};
