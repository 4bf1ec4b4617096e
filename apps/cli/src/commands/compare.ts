import type { Command } from 'commander';
import { counted } from '#base/plurals';
import { clientCommand, withClient } from '../client-command.js';
import type { Client } from '../client.js';
import { Comparison, type Difference, type Outcome } from '../mirror/compare.js';
import { progressNotes } from '../mirror/progress-notes.js';
import { openSides, readScope, withSourceOptions, type SourceOptions } from '../mirror/source-options.js';
import { leftOutLines, unknownLines } from '../mirror/tally.js';
import { print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';

interface CompareOptions extends SourceOptions {
  readonly with: string;
}

const LABELS: Readonly<Record<Difference['kind'], string>> = {
  missing: 'missing here',
  olderHere: 'older here',
  newerHere: 'newer here',
  onlyHere: 'only here',
  unreadable: 'unreadable',
};

export function registerCompare(program: Command): void {
  const command = clientCommand(program, 'compare', 'name each difference from a running DataHub, and exit 1 on any');
  withSourceOptions(command.requiredOption('--with <url>', "DataHub's GMS, or another Cadastre")).action(
    withClient(run),
  );
}

async function run(_client: Client, options: CompareOptions): Promise<void> {
  const sides = openSides(options.with, options);
  const scope = await readScope(sides, options);
  const show = progressNotes();
  const outcome = await new Comparison(sides, {
    onProgress: (type, done, total) => show(`${type} ${done} of ${total}`),
    onDifference(difference) {
      process.exitCode = 1;
      return options.json ? printJson(difference, 'oneLine') : print(differenceLine(difference));
    },
  }).run(scope);
  if (options.json) return printJson({ ...outcome, leftOut: scope.leftOut }, 'oneLine');
  await print([...parityLines(outcome), ...leftOutLines(scope), ...unknownLines(outcome), ...totalLines(outcome)]);
}

function differenceLine({ kind, urn, aspectName, timestampMillis, detail }: Difference): string {
  const time = timestampMillis === undefined ? undefined : `at ${timestampMillis}`;
  return [LABELS[kind].padEnd(12), urn, aspectName, time, detail].filter(Boolean).join('  ');
}

function parityLines({ parity, differences }: Outcome): string[] {
  const rows = parity.map((row) => [row.entityType, row.aspectName, row.equal, row.differ, row.missing, row.onlyHere]);
  const lines = table([['TYPE', 'ASPECT', 'EQUAL', 'DIFFER', 'MISSING', 'ONLY HERE'], ...rows]);
  return [...(differences > 0 ? [''] : []), ...lines, ''];
}

function totalLines({ equal, differences, supplied }: Outcome): string[] {
  return [
    ...(supplied > 0
      ? [`Not counted: ${counted(supplied, 'value')} that this catalog adds by itself, such as platforms`]
      : []),
    `${equal} equal, ${counted(differences, 'difference')}`,
  ];
}
