import { createHash } from 'node:crypto';
import { Failure } from '#base/errors';
import { stringifyJson } from '#base/json';
import { counted } from '#base/plurals';
import { CATALOG_PATH, describeTable, planTables, type PlanStep, type TableId, type TableMetadata } from '#core/tables';
import type { Client } from '../client.js';
import { note } from '../terminal/print.js';
import { indented } from '../terminal/words.js';
import { readFolder } from './read-folder.js';

export interface Plan {
  /** Equal for two plans that would write the same over the same versions. */
  readonly id: string;
  readonly steps: readonly PlanStep[];
  /** On the server, in no file, and left alone. */
  readonly unlisted: readonly TableId[];
}

const SIGNS = { create: '+', update: '~', delete: '-' };

export async function makePlan(client: Client, folder: string, prune = false): Promise<Plan> {
  const { tables, faults } = await readFolder(folder);
  faults.forEach((fault) => note(fault));
  if (faults.length > 0) throw new Failure('invalid', `${counted(faults.length, 'file is', 'files are')} not valid`);

  const stored = await client.get<TableMetadata[]>(`${CATALOG_PATH}/schemas`, { format: 'metadata' });
  const all = planTables(tables, stored);
  const isTaken = ({ action }: PlanStep): boolean => prune || action !== 'delete';
  const steps = all.filter(isTaken);
  return {
    id: createHash('sha256').update(stringifyJson(steps)).digest('hex').slice(0, 12),
    steps,
    unlisted: all.filter((step) => !isTaken(step)).map(({ id }) => id),
  };
}

export function planLines({ id, steps, unlisted }: Plan): string[] {
  const count = (action: PlanStep['action']): string =>
    `${steps.filter((step) => step.action === action).length} to ${action}`;
  const others = counted(unlisted.length, 'table on the server is', 'tables on the server are');
  return [
    ...steps.flatMap((step) => [
      `${SIGNS[step.action]} ${step.action} ${describeTable(step.id)}`,
      ...indented(step.differences),
      '',
    ]),
    ...(unlisted.length > 0 ? [`${others} in no file; --prune deletes those.`] : []),
    steps.length === 0 ? 'No changes.' : `Plan ${id}: ${count('create')}, ${count('update')}, ${count('delete')}.`,
  ];
}

/** Without the specs, which may hold credentials. */
export function planJson({ id, steps, unlisted }: Plan): object {
  return { id, steps: steps.map(({ spec, ...step }) => step), unlisted };
}
