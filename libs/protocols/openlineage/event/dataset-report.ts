import type { JsonObject } from '#base/json';
import { nameOf, namesOf, type DatasetName } from '../names/dataset-names.js';
import type { Mapping } from '../names/mapping.js';
import { columnsOf } from './columns.js';
import { descriptionsOf, type Descriptions } from './describing.js';
import { fromColumnLineage, isFedByOwnJob, upstreamsOf, type ColumnSources, type Upstreams } from './lineage.js';
import type { Dataset, Measuring } from './schema.js';

export type Lifecycle = { change: string; previous?: string };

/** What one event says of one dataset, in the catalog's names. A facet is absent where it is silent, and empty if deleted. */
export interface DatasetReport extends DatasetName, Descriptions {
  /** Its other names. */
  readonly paths: readonly string[];
  readonly schema?: JsonObject[];
  /** Column lineage that goes through the job. */
  readonly columns?: ColumnSources[];
  /** Lineage that does not. Null takes it back. */
  readonly upstreams?: Upstreams | null;
  readonly lifecycle?: Lifecycle;
  readonly measured: Measuring;
}

/** Without a job, column lineage has nothing to go through. */
export function reportOf(dataset: Dataset, mapping: Mapping, hasJob: boolean): DatasetReport {
  const name = namesOf(dataset, mapping);
  const { facets = {}, inputFacets, outputFacets } = dataset;
  const columns = columnsOf(facets.schema?.fields ?? [], name.column);
  const declared = facets.schema?.fields.map((field) => name.column(field.name)).filter(Boolean) ?? [];

  const traced = facets.lineage ?? (facets.columnLineage && fromColumnLineage(facets.columnLineage));
  const lineage = traced && upstreamsOf(traced, name, declared, mapping);
  const isExact = !hasJob || (facets.lineage && !isFedByOwnJob(facets.lineage));
  const saysNothing = !facets.lineage && lineage?.columns.length === 0;

  const change = facets.lifecycleStateChange;
  const previous = change?.previousIdentifier && nameOf(change.previousIdentifier, mapping).urn;
  const isRenamed =
    change?.lifecycleStateChange === 'RENAME' && previous && ![name.urn, ...name.paths].includes(previous);
  return {
    ...name,
    ...descriptionsOf(facets, name.column),
    // Spark sends no fields for a table that it drops.
    schema: facets.schema === null || columns.length > 0 ? columns : undefined,
    columns: isExact || saysNothing ? undefined : lineage === null ? [] : lineage?.columns,
    upstreams: facets.lineage === null ? null : isExact && !saysNothing ? lineage : undefined,
    lifecycle: change ? { change: change.lifecycleStateChange, ...(isRenamed && { previous }) } : undefined,
    measured: {
      dataQualityAssertions:
        inputFacets?.dataQualityAssertions ?? outputFacets?.dataQualityAssertions ?? facets.dataQualityAssertions,
      dataQualityMetrics:
        inputFacets?.dataQualityMetrics ?? outputFacets?.dataQualityMetrics ?? facets.dataQualityMetrics,
      outputStatistics: outputFacets?.outputStatistics ?? facets.outputStatistics,
    },
  };
}
