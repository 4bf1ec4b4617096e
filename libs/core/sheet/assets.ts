import { columnMatcher, columnName } from '#base/columns';
import { columnUrnBounds, decodeUrnPart, entityTypeOf, partsOf } from '#base/urn';
import type { AssetColumn, AssetProfile, EntitySummary, Statements } from '#core/api';
import { COLUMN_ASPECTS, entitiesOf, schemaOf, statementsOf, versionsOf, type StoredEntity } from '#core/profile';
import type { Reads } from './reads.js';

/** What a profile shows of an asset, as far as a sheet has it. */
export interface Asset {
  /** The one that it was asked for by, which gets what is added. */
  readonly urn: string;
  readonly primary: string;
  /** Those that exist. */
  readonly names: readonly StoredEntity[];
  readonly statements: Statements;
  readonly columns: readonly AssetColumn[];
  readonly versions: AssetProfile['versions'];
}

/** For each URN in turn. One that does not exist, or that the caller may not read, is not among its asset's `names`. */
export async function loadAssets(reads: Reads, urns: readonly string[], withColumns: boolean): Promise<Asset[]> {
  const { catalog, search, principal } = reads;
  const linked = await search.assetNames({ urns }, principal);
  const allNames = [...new Set(linked.flat())];
  const aspects = await catalog.aspects(principal, allNames);
  const tables = withColumns ? allNames.filter((name) => entityTypeOf(name) === 'dataset') : [];
  const columnUrns = new Map(
    await Promise.all(tables.map(async (name) => [name, await columnEntitiesOf(reads, name)] as const)),
  );
  const columnAspects = await catalog.aspects(principal, [...columnUrns.values()].flat(), COLUMN_ASPECTS);
  const all = [...aspects, ...columnAspects];
  const [stored, versions] = [entitiesOf(all), versionsOf(all)];
  const existing = (some: readonly string[]): StoredEntity[] => some.flatMap((urn) => stored.get(urn) ?? []);

  return urns.map((urn, at) => {
    const own = linked[at] ?? [urn];
    const names = existing(own);
    const hasColumns = withColumns && names.some(({ aspects }) => aspects.schemaMetadata);
    const columnEntities = existing(own.flatMap((name) => columnUrns.get(name) ?? []));
    const columns = hasColumns ? schemaOf(names, columnEntities).columns : [];
    return { urn, primary: own[0] ?? urn, names, statements: statementsOf(names), columns, versions };
  });
}

/** A dataset goes by its qualified name, since many share the short one. */
export function nameOf({ urn, name }: Pick<EntitySummary, 'urn' | 'name'>): string {
  return entityTypeOf(urn) === 'dataset' ? decodeUrnPart(partsOf(urn)[1] ?? name) : name;
}

export function platformNameOf({ platform = '' }: EntitySummary): string {
  return partsOf(platform)[0] ?? '';
}

/** What a sheet calls each column of an asset, and the way back from any spelling. */
export function columnNaming({ columns }: Asset): {
  labelOf: (column: AssetColumn) => string;
  find: (text: string) => AssetColumn | undefined;
} {
  const match = columnMatcher(columns.map(({ fieldPath }) => fieldPath));
  const byPath = new Map<string | undefined, AssetColumn>(columns.map((column) => [column.fieldPath, column]));
  return {
    labelOf: ({ fieldPath }) => (match(columnName(fieldPath)) === fieldPath ? columnName(fieldPath) : fieldPath),
    find: (text) => byPath.get(match(text)),
  };
}

async function columnEntitiesOf({ catalog, principal }: Reads, urn: string): Promise<string[]> {
  const keys = await catalog.aspectsUnder(principal, columnUrnBounds(urn).from, 'schemaFieldKey');
  return keys.map((key) => key.urn).sort();
}
