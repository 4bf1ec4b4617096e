import type { Command } from 'commander';
import { Failure } from '#base/errors';
import { clientCommand, withClient, type ConnectionOptions } from '../client-command.js';
import type { Client } from '../client.js';
import { applySteps } from '../tables/apply.js';
import { makePlan, planJson, planLines } from '../tables/plan.js';
import { print, printJson } from '../terminal/print.js';

interface TableOptions extends ConnectionOptions {
  readonly prune?: boolean;
  readonly plan?: string;
}

/** Apart from 1, so that CI can tell drift from a fault. */
const EXIT_CHANGES = 2;
const PRUNE = 'also delete the tables that are in no file';

export function registerTableCommands(program: Command): void {
  const tables = program.command('tables').description('keep Druid tables as files, <schema>/<table>.yaml');
  clientCommand(tables, 'plan <dir>', 'compare the files with the server; exits 0 if equal, 2 if not, 1 on a fault')
    .option('--prune', PRUNE)
    .action(withClient(plan));
  clientCommand(tables, 'apply <dir>', 'show the differences and apply them, all or none')
    .option('--prune', PRUNE)
    .option('--plan <id>', 'apply only if the plan is still the one that was reviewed')
    .action(withClient(apply));
}

async function plan(client: Client, { prune, json }: TableOptions, folder: string): Promise<void> {
  const made = await makePlan(client, folder, prune);
  if (made.steps.length > 0) process.exitCode = EXIT_CHANGES;
  await (json ? printJson(planJson(made)) : print(planLines(made)));
}

async function apply(client: Client, { prune, json, plan: reviewed }: TableOptions, folder: string): Promise<void> {
  const made = await makePlan(client, folder, prune);
  if (!json) await print(planLines(made));
  if (reviewed !== undefined && reviewed !== made.id)
    throw new Failure('precondition', `the files or the tables changed after plan ${reviewed}; nothing was applied`);
  const runId = made.steps.length > 0 ? await applySteps(client, made.steps) : undefined;
  if (json) await printJson({ ...planJson(made), runId });
  else if (runId) await print(`Applied as run ${runId}.`);
}
