import { memberOf, type JsonObject } from '#base/json';
import type { ProposedChange } from './proposed-change.js';
import type { Remarks } from './report.js';

/**
 * Leaves out the schemas of the dbt nodes that a partial build did not make. The connector guesses their columns from SQL and YAML,
 * which would show as drops and new types. It states `catalog_type` only of a node that it found in the warehouse.
 */
export function withoutGuessedSchemas(change: ProposedChange, remarks: Remarks): ProposedChange {
  const propertyOf = (value: JsonObject | undefined, name: string): unknown =>
    memberOf(memberOf(value, 'customProperties'), name);
  return new Map(
    [...change].map(([urn, aspects]) => {
      const { before, after } = aspects.get('datasetProperties') ?? {};
      const isNode = propertyOf(after, 'dbt_unique_id') && propertyOf(after, 'materialization') !== 'ephemeral';
      if (!isNode || !propertyOf(before, 'catalog_type') || propertyOf(after, 'catalog_type')) return [urn, aspects];
      remarks.doubt('A dbt node is not in catalog.json, so its columns are unknown. Build it, or run dbt clone', urn);
      return [urn, new Map([...aspects].filter(([name]) => name !== 'schemaMetadata'))];
    }),
  );
}
