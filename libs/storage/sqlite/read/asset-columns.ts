import type { Database } from 'better-sqlite3';
import { columnMatcher, columnName, columnNamer } from '#base/columns';
import { didYouMean, Failure, quote } from '#base/errors';
import { groupBy } from '#base/multimap';
import { columnUrn, fieldPathOf } from '#core/indexing';
import { statement } from '../statements.js';
import type { Name, Names } from './asset-names.js';
import { holds, OWNER_READABLE, readable, type View } from './visibility.js';

const SCHEMA = `
  SELECT s.field_paths FROM nodes n JOIN schemas s ON s.node = n.id WHERE n.id = @node AND ${holds('s')} AND ${readable('n')}`;

const COLUMN_NODES = 'SELECT id, urn FROM nodes WHERE parent = ? ORDER BY urn';

const lineageAt = (end: string): string =>
  `EXISTS (SELECT 1 FROM edges e WHERE e.${end} = @node AND e.flow = 1 AND ${holds('e')} AND ${OWNER_READABLE})`;

const HAS_LINEAGE = `SELECT 1 WHERE ${lineageAt('source')} OR ${lineageAt('target')}`;

/** Tells which spellings under an asset's names are one column. Its schemas at the view's moment decide. */
export class AssetColumns {
  private readonly schemas: readonly (readonly string[])[];
  private readonly declaredName: (path: string) => string | undefined;
  private matchers?: readonly ((path: string) => string | undefined)[];
  private nodesByName?: ReadonlyMap<string, Name[]>;

  constructor(
    private readonly db: Database,
    private readonly view: View,
    private readonly names: Names,
  ) {
    const stored = statement<string>(db, SCHEMA).pluck();
    this.schemas = names.map(({ id }) => JSON.parse(stored.get({ ...view, node: id }) ?? '[]') as string[]);
    this.declaredName = columnNamer(this.schemas);
  }

  /** The same for every spelling of one column. */
  nameOf(path: string): string {
    return this.declaredName(path) ?? columnName(path);
  }

  /** Every spelling of the column that the replica has met, whether or not the view shows it. */
  nodesOf(path: string): readonly Name[] {
    this.nodesByName ??= groupBy(
      this.names.flatMap(({ id }) => statement<Name>(this.db, COLUMN_NODES).all(id)),
      ({ urn }) => this.nameOf(fieldPathOf(urn)),
    );
    return this.nodesByName.get(this.nameOf(path)) ?? [];
  }

  /** The column's URN under each name that may have it, spelled as that name's schema does. There is at least one. */
  urnsOf(path: string): [string, ...string[]] {
    const name = this.nameOf(path);
    this.matchers ??= this.schemas.map((paths) => (paths.length > 0 ? columnMatcher(paths) : (plain) => plain));
    const [first = columnUrn(this.names[0].urn, name), ...others] = this.names.flatMap(({ urn }, at) => {
      const spelled = this.matchers?.[at]?.(name);
      return spelled === undefined ? [] : [columnUrn(urn, spelled)];
    });
    return [first, ...others];
  }

  /** Without a schema any column may exist, and lineage may still name one that a schema has lost. */
  requireKnown(path: string): void {
    const declared = this.schemas.flat();
    if (declared.length === 0 || this.declaredName(path) !== undefined) return;
    if (this.nodesOf(path).some(({ id }) => statement(this.db, HAS_LINEAGE).get({ ...this.view, node: id }))) return;
    const name = columnName(path);
    const hint = didYouMean(name, declared.map(columnName));
    throw new Failure('notFound', `${this.names[0].urn} has no column ${quote(name)}.${hint}`);
  }
}
