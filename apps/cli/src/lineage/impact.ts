import { Failure } from '#base/errors';
import { isJsonObject } from '#base/json';
import { assetOf, entityTypeOf } from '#base/urn';
import type { Affected, LineageReply } from '#core/api';
import type { Client } from '../client.js';
import { table } from '../terminal/table.js';

const MAX_CONCURRENT_READS = 8;

/** Every node but the start, with its owners. A column has those of its dataset. */
export async function impactOf(
  client: Client,
  { nodes }: LineageReply,
  asOf?: string,
): Promise<(Omit<Affected, 'columns'> & { entityType: string })[]> {
  const affected = nodes.filter(({ distance }) => distance > 0);
  const owners = new Map<string, string[]>();
  const queue = new Set(affected.map(({ urn }) => assetOf(urn))).values();
  const read = async (): Promise<void> => {
    for (const urn of queue) owners.set(urn, await ownersOf(client, urn, asOf));
  };
  await Promise.all(Array.from({ length: MAX_CONCURRENT_READS }, read));
  return affected.map(({ urn, distance }) => ({
    urn,
    entityType: entityTypeOf(urn),
    distance,
    owners: owners.get(assetOf(urn)) ?? [],
  }));
}

export function impactTable(affected: readonly (Omit<Affected, 'columns'> & Partial<Affected>)[]): string[] {
  const rows = affected.map(({ distance, urn, owners, columns = [] }) => [
    distance,
    urn,
    owners.join(', ') || '(no owner)',
    columns.join(', '),
  ]);
  return table([['HOPS', 'AFFECTED', 'OWNERS', rows.some((row) => row[3]) ? 'COLUMNS' : ''], ...rows]);
}

/** Lineage may name what was never ingested, or is of a type that has no owners. */
async function ownersOf(client: Client, urn: string, asOf?: string): Promise<string[]> {
  try {
    const { aspects } = await client.call('GET /api/v1/entities/:urn', { urn, aspect: 'ownership', asOf });
    const owners = [aspects.ownership?.value.owners].flat().map((entry) => (isJsonObject(entry) ? entry.owner : null));
    return [...new Set(owners.filter((owner) => typeof owner === 'string'))];
  } catch (error) {
    if (error instanceof Failure && ['notFound', 'invalid', 'rejected'].includes(error.code)) return [];
    throw error;
  }
}
