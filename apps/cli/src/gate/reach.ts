import { columnName } from '#base/columns';
import { isJsonObject, type Json } from '#base/json';
import { groupBy } from '#base/multimap';
import { assetOf, entityTypeOf } from '#base/urn';
import type { AffectedAsset } from '#core/api';
import { columnLinks, fieldPathOf, isColumn, nameLinks } from '#core/indexing';
import type { Break, Breaks } from './breaks.js';
import type { Lookups } from './lookups.js';
import type { ProposedChange, Versions } from './proposed-change.js';

export interface Reach {
  /** What the break reaches outside the change, nearest first. */
  readonly affected: readonly AffectedAsset[];
  /** Its readers that the change takes care of. */
  readonly adapted: readonly string[];
  readonly truncated: boolean;
}

type Statement = Versions & { readonly urn: string; readonly aspectName: string };

/** These name other datasets without reading them. */
const NOT_LINEAGE = ['schemaMetadata', 'siblings', 'twinDecisions', 'deprecation'];

/**
 * Tells what a break reaches outside the change. A break stops at a reader that the change adapts: whatever that does to the
 * reader's own columns is a break of its own.
 */
export class ReachFinder {
  private readonly breaksByAsset: ReadonlyMap<string, readonly Break[]>;
  /** Whether a removed reader leaves none of its own readers broken. True while that is being found, so that a loop ends. */
  private readonly goesWhole = new Map<string, boolean>();

  constructor(
    private readonly change: ProposedChange,
    private readonly breaks: Breaks,
    private readonly lookups: Lookups,
  ) {
    this.breaksByAsset = groupBy(breaks.all, ({ urn }) => urn);
  }

  async of(broken: Break): Promise<Reach> {
    // When many assets go together, most have only each other as readers, and listing all that is below each would be quadratic.
    if (broken.column === undefined) {
      const { assets, truncated } = await this.lookups.readers(broken.urn);
      const adapted = await this.adaptedAmong(assets, broken);
      if (adapted.size === assets.length) return { affected: [], adapted: [...adapted], truncated };
    }
    const { assets, truncated } = await this.lookups.impact(broken.urn, broken.column);
    const listed = new Set(assets.map(({ urn }) => urn));
    // A job that does not read the column is not listed, though an output that its lineage leaves out is.
    const readers = assets.filter(
      ({ urn, distance, gap }) => distance === 1 || (gap?.downstream === urn && !listed.has(gap.upstream)),
    );
    const adapted = await this.adaptedAmong(readers, broken);
    const reach = { adapted: [...adapted], truncated };
    if (adapted.size === 0) return { ...reach, affected: assets };

    const reached = new Set<string>();
    for (const { urn } of readers.filter((reader) => !adapted.has(reader.urn))) {
      const below = await this.lookups.impact(urn);
      for (const each of [{ urn }, ...below.assets]) reached.add(each.urn);
      reach.truncated ||= below.truncated;
    }
    return { ...reach, affected: assets.filter(({ urn }) => reached.has(urn) && !adapted.has(urn)) };
  }

  private async adaptedAmong(readers: readonly AffectedAsset[], broken: Break): Promise<Set<string>> {
    const adapted = new Set<string>();
    for (const reader of readers) if (await this.isAdapted(reader, broken)) adapted.add(reader.urn);
    return adapted;
  }

  private async isAdapted(reader: AffectedAsset, { kind, column, names }: Break): Promise<boolean> {
    if (reader.names.some((name) => this.breaks.removed.has(name))) return this.goesWithItsReaders(reader);
    const restated = this.lineageOf(reader);
    const statements = [...restated, ...(await this.unstatedOf(reader))];
    if (column === undefined) {
      const gone = names.filter((name) => this.breaks.removed.has(name));
      return (
        restated.some(({ before }) => mentions(before, gone)) && !statements.some(({ after }) => mentions(after, gone))
      );
    }

    const passesOn = (own: string): boolean =>
      (this.breaksByAsset.get(reader.urn) ?? []).some(
        (each) =>
          each.column?.toLowerCase() === own.toLowerCase() && (each.kind !== 'columnRetyped' || kind === each.kind),
      );
    if (reader.columns.length > 0 && reader.columns.every(passesOn)) return true;
    if (!restated.some(({ before }) => mentions(before, names))) return false;
    if (!statements.some(({ after }) => mentions(after, names))) return true;

    const linksIn = (version: keyof Versions): { from: string; to: string }[] =>
      statements
        .flatMap((statement) => columnLinks(statement.urn, statement.aspectName, statement[version] ?? {}))
        .filter(({ upstream }) => isColumn(upstream) && names.includes(assetOf(upstream)))
        .map(({ upstream, downstream }) => ({ from: nameOf(upstream), to: nameOf(downstream) }));
    const links = linksIn('after');
    const stillReads = links.some(({ from, to }) => overlap(from, column) && !passesOn(to));
    // The files say which columns the reader has with the change made. Only their own lineage can contradict that.
    if (reader.names.some((name) => this.change.get(name)?.get('schemaMetadata')?.after))
      return kind === 'columnRetyped' || !stillReads;
    return !stillReads && links.length > 0;
  }

  /** A table's removal is a break of its own. A job's or a chart's is not, so the break that it shares goes on through it. */
  private async goesWithItsReaders({ urn, names }: AffectedAsset): Promise<boolean> {
    if (this.breaksByAsset.has(urn)) return true;
    if (!this.goesWhole.has(urn)) {
      this.goesWhole.set(urn, true);
      const { affected } = await this.of({ urn, names, kind: 'entityRemoved', description: 'removed' });
      this.goesWhole.set(urn, affected.length === 0);
    }
    return this.goesWhole.get(urn) === true;
  }

  /** What the files say that an asset reads. Where they have its dbt model, its table's lineage is that of the last build. */
  private lineageOf({ names }: AffectedAsset): Statement[] {
    return names
      .flatMap((urn) => [...(this.change.get(urn) ?? [])].map(([aspectName, each]) => ({ urn, aspectName, ...each })))
      .filter(({ aspectName }) => !NOT_LINEAGE.includes(aspectName))
      .filter(
        ({ urn, aspectName, after = {} }) =>
          !nameLinks(urn, aspectName, after).some(({ kind, other }) => kind === 'builtBy' && this.change.has(other)),
      );
  }

  /** A chart, a dashboard or a job names its inputs in several aspects. Those that the files leave out stay as they are. */
  private async unstatedOf({ urn }: AffectedAsset): Promise<Statement[]> {
    const stated = this.change.get(urn);
    if (!stated || entityTypeOf(urn) === 'dataset') return [];
    return Object.entries(await this.lookups.aspects(urn))
      .filter(([aspectName]) => !stated.has(aspectName) && !NOT_LINEAGE.includes(aspectName))
      .map(([aspectName, value]) => ({ urn, aspectName, before: value, after: value }));
  }
}

function mentions(value: Json | undefined, names: readonly string[]): boolean {
  if (typeof value === 'string') return value.startsWith('urn:') && names.includes(assetOf(value));
  const parts = Array.isArray(value) ? value : isJsonObject(value) ? Object.values(value) : [];
  return parts.some((part) => mentions(part, names));
}

function nameOf(columnUrn: string): string {
  return columnName(fieldPathOf(columnUrn));
}

/** Whether two columns are the same, or one is nested in the other. */
function overlap(a: string, b: string): boolean {
  const [left, right] = [`${a.toLowerCase()}.`, `${b.toLowerCase()}.`];
  return left.startsWith(right) || right.startsWith(left);
}
