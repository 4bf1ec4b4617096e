import type { Impact, ProposalsReply } from '#client';
import type { Difference } from '#diff';
import { impactTable } from '../lineage/impact.js';
import { entityLines, NetChanges, totalsLine, type EntityChange } from '../log/net-changes.js';
import { counted, indented } from '../terminal/words.js';

/** `affected` is absent if the server has no lineage to ask. */
type BreakingChange = Pick<Difference, 'breaking' | 'column' | 'description'> & { urn: string } & Partial<Impact>;

export interface PreviewResult {
  readonly entities: readonly EntityChange[];
  readonly points: number;
  readonly breaking: readonly BreakingChange[];
}

/** Gathers the replies of a dry run into what the files would change in the end. */
export class Preview {
  requests = 0;
  private readonly net = new NetChanges();
  private readonly impacts = new Map<string, Impact>();

  add({ changes = [], impact = [] }: ProposalsReply): void {
    this.requests++;
    for (const change of changes) this.net.add(change);
    for (const entry of impact) this.impacts.set(impactKey(entry.urn, entry), entry);
  }

  result(): PreviewResult {
    const entities = this.net.entities();
    const breaking = entities.flatMap(({ urn, aspects }) =>
      aspects
        .flatMap(({ diff }) => diff.filter((difference) => difference.breaking))
        .map(({ breaking, column, description }) => {
          const { affected, truncated } = this.impacts.get(impactKey(urn, { column })) ?? {};
          return { urn, breaking, column, description, affected, truncated };
        }),
    );
    return { entities, points: this.net.points, breaking };
  }
}

export function previewLines({ entities, points, breaking }: PreviewResult): string[] {
  return [
    ...entities.flatMap((entity) => entityLines(entity, true)),
    ...breaking.flatMap((change) => [
      '',
      `Breaking: ${change.description} in ${change.urn}`,
      ...indented(downstreamLines(change)),
    ]),
    '',
    `Dry run, nothing was stored: ${totalsLine(entities, points)}; ${counted(breaking.length, 'breaking change')}`,
  ];
}

function downstreamLines({ affected, truncated }: BreakingChange): string[] {
  if (!affected)
    return ['What lies downstream is not known: ask a broker or "cadastre serve", not a lone coordinator.'];
  const lines = affected.length > 0 ? impactTable(affected) : ['Nothing is known downstream of it.'];
  return truncated ? [...lines, 'The list is truncated.'] : lines;
}

function impactKey(urn: string, { column }: Pick<Difference, 'column'>): string {
  return JSON.stringify([urn, column]);
}
