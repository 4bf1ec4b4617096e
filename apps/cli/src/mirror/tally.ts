import { z } from 'zod';
import { groupBy } from '#base/multimap';
import { counted } from '#base/plurals';
import { indented } from '../terminal/words.js';
import type { Reason, Scope } from './scope.js';

/** Memory stays bounded however much goes wrong; the counts are always whole. */
const MAX_FAULTS_KEPT = 1000;
const MAX_REASONS_SHOWN = 20;
const PLACES_PER_REASON = 3;

const count = z.int().default(0);

/** How a pass of a mirror went. Aspects and points count alike. It is also the shape of `--json`. */
export const tallySchema = z.object({
  entities: count,
  copied: count,
  /** Those of `copied` that people had written. */
  edits: count,
  unchanged: count,
  /** The value here is newer, or holds edits that were made here. */
  kept: count,
  /** Copies that the source no longer has, and that are still here. */
  gone: count,
  deleted: count,
  failed: count,
  /** How many entities have each type, or `type.aspect`, that the model here lacks. */
  unknown: z.record(z.string(), z.int()).default(() => ({})),
  faults: z
    .array(z.object({ urn: z.string(), aspectName: z.string().optional(), error: z.string() }))
    .default(() => []),
});
export type Tally = z.output<typeof tallySchema>;

const REASONS: Readonly<Record<Reason, string>> = {
  secrets: 'Secrets are never read',
  recipes: 'Recipes may hold passwords, and are read only with --recipes',
  internal: "DataHub's own settings have no use here",
  excluded: 'Excluded',
};

export function emptyTally(): Tally {
  return tallySchema.parse({});
}

export function countFault(tally: Tally, fault: Tally['faults'][number]): void {
  tally.failed++;
  if (tally.faults.length < MAX_FAULTS_KEPT) tally.faults.push(fault);
}

export function countUnknown({ unknown }: Pick<Tally, 'unknown'>, name: string, entities: number): void {
  if (entities > 0) unknown[name] = (unknown[name] ?? 0) + entities;
}

export function isComplete({ failed, unknown }: Tally): boolean {
  return failed === 0 && Object.keys(unknown).length === 0;
}

export function countsLine({ entities, copied, edits, unchanged, kept, deleted, failed }: Tally): string {
  const counts = [
    `${copied} copied (${edits} as edits)`,
    `${unchanged} unchanged`,
    `${kept} kept as they are here`,
    ...(deleted > 0 ? [`${deleted} deleted`] : []),
    `${failed} failed`,
  ];
  return `${counted(entities, 'entity')}: ${counts.join(', ')}`;
}

export function leftOutLines({ leftOut }: Pick<Scope, 'leftOut'>): string[] {
  return Object.entries(leftOut).map(([reason, names]) => `${REASONS[reason as Reason]}: ${names.sort().join(', ')}`);
}

export function unknownLines({ unknown }: Pick<Tally, 'unknown'>): string[] {
  const lines = Object.entries(unknown).map(([name, count]) => `${name} (${counted(count, 'entity')})`);
  if (lines.length === 0) return [];
  return [
    'The model here lacks:',
    ...indented(lines),
    "Start the coordinator with --models DIR and mirror again, or leave them out with --exclude NAME. DataHub's own model is in its client:",
    `  --models "$(python -c 'import datahub.metadata as m; print(m.__path__[0])')"`,
  ];
}

export function tallyLines(tally: Tally): string[] {
  const reasons = [...groupBy(tally.faults, ({ error }) => error)].slice(0, MAX_REASONS_SHOWN);
  const faults = reasons.map(([error, places]) => ({ error, places: places.slice(0, PLACES_PER_REASON) }));
  const hidden = tally.failed - faults.flatMap(({ places }) => places).length;
  return [
    ...faults.flatMap(({ error, places }) => [
      `failed: ${error}`,
      ...indented(places.map(({ urn, aspectName = '' }) => `${urn}  ${aspectName}`.trimEnd())),
    ]),
    ...(hidden > 0 ? [`and ${hidden} more; cadastre compare names each`] : []),
    ...unknownLines(tally),
    ...(tally.gone > 0 ? [`Deleted at the source and still here: ${tally.gone}. --delete removes them.`] : []),
    countsLine(tally),
  ];
}
