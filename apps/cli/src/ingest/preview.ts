import { counted } from '#base/plurals';
import type { Impact, ProposalsReply } from '#core/api';
import { impactTables } from '../lineage/impact.js';
import { entityLines, NetChanges, totalsLine, type EntityChange } from '../log/net-changes.js';
import { indented } from '../terminal/words.js';

/** `downstream` is absent if the server has no lineage to ask. */
type BrokenEntity = Pick<Impact, 'urn' | 'breaking'> & Partial<Impact>;

export interface PreviewResult {
  readonly entities: readonly EntityChange[];
  readonly points: number;
  readonly impact: readonly BrokenEntity[];
}

/** Gathers the replies of a dry run into what the files would change in the end. */
export class Preview {
  requests = 0;
  /** Proposals that would be applied, whose changes the caller may not read. */
  unseen = 0;
  private readonly net = new NetChanges();
  private readonly impacts = new Map<string, Impact>();

  add({ results, changes = [], impact = [] }: ProposalsReply): void {
    const shown = new Set(changes.map(({ urn }) => urn));
    this.unseen += results.filter(({ status, urn = '' }) => status === 'applied' && !shown.has(urn)).length;
    this.requests++;
    for (const change of changes) this.net.add(change);
    for (const entry of impact) this.impacts.set(entry.urn, entry);
  }

  result(): PreviewResult {
    const entities = this.net.entities();
    const impact = entities.flatMap(({ urn, aspects }) => {
      const breaking = aspects
        .flatMap(({ diff }) => diff)
        .flatMap(({ breaking: kind, column, description }) => (kind ? [{ kind, column, description }] : []));
      return breaking.length > 0 ? [{ ...this.impacts.get(urn), urn, breaking }] : [];
    });
    return { entities, points: this.net.points, impact };
  }
}

export function previewLines({ entities, points, impact }: PreviewResult): string[] {
  const breaks = impact.flatMap(({ breaking }) => breaking).length;
  return [
    ...entities.flatMap((entity) => entityLines(entity, true)),
    ...impact.flatMap((broken) => [
      '',
      `Breaking in ${broken.urn}`,
      ...indented([...broken.breaking.map(({ description }) => description), ...downstreamLines(broken)]),
    ]),
    ...(entities.length > 0 ? [''] : []),
    `Dry run, nothing was stored: ${totalsLine(entities, points)}; ${counted(breaks, 'breaking change')}`,
  ];
}

function downstreamLines({ downstream, displayNames, truncated }: BrokenEntity): string[] {
  if (!downstream)
    return ['What lies downstream is not known: ask a broker or "cadastre serve", not a lone coordinator.'];
  const lines =
    downstream.length > 0
      ? impactTables({ assets: downstream, displayNames })
      : ['Nothing that is known downstream reads it.'];
  return truncated ? [...lines, 'The list is truncated.'] : lines;
}
