// Mocha's spec reporter, which also leaves its counts for the closing line of `npm test`.
const { writeFileSync } = require("node:fs");
const { reporters } = require("mocha");

module.exports = class extends reporters.Spec {
  constructor(runner, options) {
    super(runner, options);
    runner.once("end", () => {
      const { passes, failures } = runner.stats;
      writeFileSync(process.env.FLAKELENS_TEST_COUNTS, JSON.stringify({ passed: passes, failed: failures }));
    });
  }
};
