// Adds up jest's reports into one closing line. A step that failed with no failing test, such as the linter, counts too.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const [folder, failedSteps] = process.argv.slice(2);
const reports = readdirSync(folder).map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));
const total = (count) => reports.reduce((sum, report) => sum + report[count], 0);

const stepsWithFailedTests = reports.filter((report) => report.numFailedTests > 0).length;
const failed = total('numFailedTests') + Number(failedSteps) - stepsWithFailedTests;
const skipped = total('numPendingTests') + total('numTodoTests');

console.log(`${total('numPassedTests')} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`);
process.exitCode = failed > 0 ? 1 : 0;
