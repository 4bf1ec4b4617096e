import { refuseEarly, type Principal } from '#core/access';
import {
  compareIds,
  metadataOf,
  noSuchTable,
  requirePossibleId,
  SPEC_ASPECT,
  tableIdOf,
  tableUrn,
  tableUrnPrefix,
  type TableId,
  type TableMetadata,
} from '#core/tables';
import type { Catalog } from './catalog.js';

/** The catalog's `druidTableSpec` aspects, seen as Druid's tables. */
export class Tables {
  constructor(private readonly catalog: Catalog) {}

  /** Those that the caller may read, in list order. */
  async list(principal: Principal, schema?: string): Promise<TableMetadata[]> {
    const specs = await this.catalog.aspectsUnder(principal, tableUrnPrefix(schema), SPEC_ASPECT);
    return specs
      .flatMap(({ urn, value }) => {
        const id = tableIdOf(urn);
        return id ? [metadataOf(id, value)] : [];
      })
      .sort((a, b) => compareIds(a.id, b.id));
  }

  /** Throws without `READ`. That is a step of its own, because Druid answers 403 before it reads a query. */
  reader(principal: Principal, { schema, name }: TableId): () => Promise<TableMetadata> {
    const id = { schema, name };
    refuseEarly(principal, 'READ', tableUrn(id));
    return async () => {
      await this.catalog.require(principal, 'READ', [tableUrn(id)]);
      requirePossibleId(id);
      const [spec] = await this.catalog.aspects(principal, [tableUrn(id)], [SPEC_ASPECT]);
      if (!spec) throw noSuchTable(id);
      return metadataOf(id, spec.value);
    };
  }
}
