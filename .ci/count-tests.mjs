// Prints the tests in these Vitest JSON reports as one plain count. It fails if a report has none that passed.
import { readFileSync } from "node:fs";

const reports = process.argv.slice(2).map((file) => JSON.parse(readFileSync(file, "utf8")));
const sum = (field) => reports.reduce((total, report) => total + report[field], 0);

console.log(`${sum("numPassedTests")} passed, ${sum("numFailedTests")} failed, ${sum("numPendingTests")} skipped`);
if (reports.length === 0 || reports.some((report) => report.numPassedTests === 0)) {
  console.error("A step ran no test.");
  process.exit(1);
}
