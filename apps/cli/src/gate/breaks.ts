import { columnMatcher, columnName } from '#base/columns';
import { unlessFailure } from '#base/errors';
import { groupBy } from '#base/multimap';
import { assetOf, entityTypeOf } from '#base/urn';
import { BREAKING_ASPECTS, diffAspect, type Breaking } from '#core/diff';
import { columnLinks, fieldPathOf, fieldPathsOf, isColumn, isDbt, nameLinks } from '#core/indexing';
import type { Lookups } from './lookups.js';
import type { ProposedChange, Versions } from './proposed-change.js';

export const BREAK_KINDS = ['columnDropped', 'columnRetyped', 'lineageLost', 'entityRemoved'] as const;

/** One thing that a change does to an asset, after which its readers may stop working. */
export interface Break {
  /** The asset's primary name. */
  readonly urn: string;
  readonly names: readonly string[];
  readonly kind: Breaking | 'lineageLost';
  /** By its plain name. */
  readonly column?: string;
  readonly description: string;
}

export interface Breaks {
  readonly all: readonly Break[];
  /** The names, of any entity type, that the change removes. */
  readonly removed: ReadonlySet<string>;
}

/** A break under the one name whose value shows it. */
type Found = Omit<Break, 'names'>;

/** Each break once, however many of an asset's names show it. A removal stands for the columns that go with it. */
export async function breaksOf(change: ProposedChange, absent: readonly string[], lookups: Lookups): Promise<Breaks> {
  const gone: string[] = [];
  for (const urn of [...absent, ...[...change].filter(isDeleted).map(([name]) => name)])
    if (!(await isSourceNode(urn, change, lookups))) gone.push(urn);
  const removed = new Set(gone);

  const found: Found[] = [];
  for (const urn of removed) found.push(...diffed(urn, 'status', { after: { removed: true } }, 'removed'));
  const kept = [...change].filter((entry) => !isDeleted(entry));
  for (const [urn, aspects] of kept) {
    for (const name of BREAKING_ASPECTS) found.push(...diffed(urn, name, aspects.get(name)));
    found.push(...(await droppedByNewModel(urn, aspects, lookups)));
  }
  for (const [urn, aspects] of kept)
    for (const [name, versions] of aspects) found.push(...(await lostLineage(urn, name, versions, lookups)));

  const breaks = new Map<string, Break>();
  for (const each of found) {
    const { urn, names } = await lookups.asset(each.urn);
    // Two spellings are one column unless the asset has both.
    const column = each.column && ((await lookups.columnsOf(urn))(each.column) ?? each.column.toLowerCase());
    const keyOf = (kind: Break['kind'], path = ''): string => JSON.stringify([urn, kind, path]);
    const covering = [keyOf('entityRemoved'), keyOf('columnDropped', column), keyOf(each.kind, column)];
    if (!covering.some((key) => breaks.has(key))) breaks.set(keyOf(each.kind, column), { ...each, urn, names });
  }
  return { all: [...breaks.values()], removed };
}

function isDeleted([urn, aspects]: readonly [string, ReadonlyMap<string, Versions>]): boolean {
  const [key, status] = [aspects.get(`${entityTypeOf(urn)}Key`), aspects.get('status')];
  if (key?.before && !key.after) return true;
  return status?.after?.removed === true && status.before?.removed !== true;
}

/** A dbt source only describes its table, which stays when the declaration goes. */
async function isSourceNode(urn: string, change: ProposedChange, { client }: Lookups): Promise<boolean> {
  if (!isDbt(urn)) return false;
  const aspect = 'upstreamLineage';
  const value =
    change.get(urn)?.get(aspect)?.before ??
    (await unlessFailure('notFound', client.call('GET /api/v1/entities/:urn/aspects/:aspect', { urn, aspect })))?.value;
  return nameLinks(urn, aspect, value ?? {}).some(({ kind }) => kind === 'source');
}

function diffed(urn: string, aspectName: string, { before, after }: Versions = {}, wording?: string): Found[] {
  return diffAspect({ urn, aspectName, previousValue: before, value: after }).flatMap(
    ({ breaking: kind, column, description }) =>
      kind ? [{ urn, kind, column: column && columnName(column), description: wording ?? description }] : [],
  );
}

/** A model that the catalog has not met may build a table that it has, and then has no schema of its own to differ from. */
async function droppedByNewModel(
  urn: string,
  aspects: ReadonlyMap<string, Versions>,
  lookups: Lookups,
): Promise<Found[]> {
  const { before, after } = aspects.get('schemaMetadata') ?? {};
  const paths = fieldPathsOf(after);
  if (before || paths.length === 0 || !isDbt(urn)) return [];
  const inModel = columnMatcher(paths);
  const tables = nameLinks(urn, 'datasetProperties', aspects.get('datasetProperties')?.after ?? {});
  const found: Found[] = [];
  for (const table of new Set(tables.map(({ other }) => other))) {
    for (const { fieldPath } of (await lookups.asset(table)).columns) {
      const column = columnName(fieldPath);
      if (inModel(fieldPath) === undefined)
        found.push({ urn: table, kind: 'columnDropped', column, description: `column \`${column}\` dropped` });
    }
  }
  return found;
}

/**
 * The columns that were made from others and no longer are. A connector that reads columns from the warehouse, and lineage from
 * code that has not been built, shows a drop or a rename only in this way.
 */
async function lostLineage(urn: string, aspectName: string, versions: Versions, lookups: Lookups): Promise<Found[]> {
  const { before, after = {} } = versions;
  if (!before || before === after) return [];
  const [links, linksAfter] = [nameLinks(urn, aspectName, before), nameLinks(urn, aspectName, after)];
  // What flows between the names of one asset says nothing of how it is made.
  if (linksAfter.some(({ kind }) => kind === 'builtBy')) return [];
  const ownNames = new Set(links.map(({ other }) => other));
  const keyOf = (column: string): string => `${assetOf(column)} ${columnName(fieldPathOf(column)).toLowerCase()}`;
  const kept = new Set(columnLinks(urn, aspectName, after).map(({ downstream }) => keyOf(downstream)));
  const lost = columnLinks(urn, aspectName, before)
    .filter(({ upstream, downstream }) => !ownNames.has(assetOf(upstream)) && !kept.has(keyOf(downstream)))
    .map(({ downstream }) => downstream)
    .filter((column) => isColumn(column) && entityTypeOf(assetOf(column)) === 'dataset');

  const found: Found[] = [];
  for (const [table, columns] of groupBy(new Set(lost), assetOf)) {
    const paths = (await lookups.asset(table)).columns.map(({ fieldPath }) => fieldPath);
    const inSchema = columnMatcher(paths);
    for (const column of columns.map((each) => columnName(fieldPathOf(each)))) {
      if (paths.length > 0 && inSchema(column) === undefined) continue;
      const description = `column \`${column}\` lost its lineage, and may be dropped or renamed`;
      found.push({ urn: table, kind: 'lineageLost', column, description });
    }
  }
  return found;
}
