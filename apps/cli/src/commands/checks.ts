import type { Command } from 'commander';
import { Failure } from '#base/errors';
import { counted } from '#base/plurals';
import type { CheckTally, Scorecard, ScoredGroup } from '#core/api';
import { clientCommand, positiveNumber, repeatable, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { print, printJson } from '../terminal/print.js';
import { table } from '../terminal/table.js';
import { indented } from '../terminal/words.js';

interface ChecksOptions extends ConnectionOptions {
  readonly query?: string;
  readonly filter?: string[];
  readonly limit: number;
}

export function registerChecks(program: Command): void {
  clientCommand(program, 'checks [urn]', 'show how assets do on the checks, by domain and owner; or how one asset does')
    .option('--query <text>', 'only the assets that this search finds')
    .option('--filter <field:value>', 'only the assets that pass this filter (repeatable)', repeatable)
    .option('--limit <count>', 'the most domains, and the most owners', positiveNumber, 20)
    .action(withClient(run));
}

async function run(client: Client, { query: q, filter, limit, json }: ChecksOptions, urn?: string): Promise<void> {
  if (urn === undefined) {
    const scorecard = await client.call('GET /api/v1/checks', { q, filter, limit });
    return json ? printJson(scorecard) : print(scorecardLines(scorecard));
  }
  if (q !== undefined || filter)
    throw new Failure('invalid', '--query and --filter are for the scorecard, without a URN');
  const reply = await client.call('GET /api/v1/assets/:urn/checks', { urn });
  if (json) return printJson(reply);
  const lines = reply.checks.flatMap(({ outcome, name, description, problems }) => [
    `${outcome}  ${name}${description === name ? '' : `: ${description}`}`,
    ...indented(problems),
  ]);
  await print(lines.length > 0 ? lines : 'No check applies to it');
}

function scorecardLines(scorecard: Scorecard): string[] {
  const { checks, domains, owners, truncated } = scorecard;
  if (checks.length === 0)
    return ['The model has no checks. Declare some under "plugins: checks:" in a --models folder'];
  const headings = ['ASSETS', 'FAILED', ...(checks.some(({ errored }) => errored > 0) ? ['ERRORED'] : []), 'PASSED'];
  const cellsOf = (tally: CheckTally): (string | number)[] => [
    ...[tally.assets, tally.failed, tally.errored].slice(0, headings.length - 1),
    shareOf(tally),
  ];
  const groupTable = (heading: string, groups: readonly ScoredGroup[]): string[] => {
    const rows = groups.map((group) => {
      const failing = checks.flatMap(({ name }, at) =>
        group.checks[at]?.failed ? `${name} ${group.checks[at].failed}` : [],
      );
      return [group.name ?? `(no ${heading.toLowerCase()})`, ...cellsOf(group), failing.join(', ')];
    });
    return rows.length > 0 ? [...table([[heading, ...headings, 'FAILURES'], ...rows]), ''] : [];
  };
  return [
    ...table([
      ['CHECK', ...headings, ''],
      ...checks.map((check) => [check.name, ...cellsOf(check), check.description]),
    ]),
    ...checks.flatMap(({ name, error }) => (error === undefined ? [] : `${name} could not be run: ${error}`)),
    '',
    ...groupTable('DOMAIN', domains),
    ...groupTable('OWNER', owners),
    ...(truncated ? ['Domains or owners with fewer failures are left out: raise --limit.'] : []),
    `${scorecard.passed} of ${counted(scorecard.assets, 'asset')} passed every check`,
  ];
}

/** Rounded down, so that 100% means all. */
function shareOf({ assets, passed }: CheckTally): string {
  return assets === 0 ? '-' : `${Math.floor((100 * passed) / assets)}%`;
}
