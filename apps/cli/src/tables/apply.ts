import { randomUUID } from 'node:crypto';
import { Failure } from '#base/errors';
import { aspectOf, describeTable, SPEC_ASPECT, TABLE_ENTITY, tableUrn, type PlanStep } from '#core/tables';
import type { Client } from '../client.js';
import { note } from '../terminal/print.js';

/** Applies every step or none, as one run. Each step holds only if its table still has the version that the plan saw. */
export async function applySteps(client: Client, steps: readonly PlanStep[]): Promise<string> {
  const runId = `tables-apply-${randomUUID().slice(0, 8)}`;
  const proposals = steps.flatMap(proposalsOf).map((proposal) => ({ ...proposal, systemMetadata: { runId } }));
  const { results } = await client.call('POST /api/v1/proposals', { atomic: true }, proposals);
  const rejected = results.filter(({ status }) => status === 'rejected');
  if (rejected.length === 0) return runId;

  const names = new Map(steps.map(({ id }) => [tableUrn(id), describeTable(id)]));
  for (const { urn = '', error } of rejected) note(`${names.get(urn) ?? urn}: ${error}`);
  throw new Failure('rejected', 'nothing was applied. If a table changed after it was compared, run this again');
}

function proposalsOf({ id, version = -1, spec }: PlanStep): object[] {
  const entity = { entityType: TABLE_ENTITY, entityUrn: tableUrn(id) };
  const guarded = { ...entity, aspectName: SPEC_ASPECT, headers: { 'If-Version-Match': String(version) } };
  if (spec) return [{ ...guarded, changeType: 'UPSERT', aspect: { json: aspectOf(spec) } }];
  return [guarded, entity].map((target) => ({ ...target, changeType: 'DELETE' }));
}
