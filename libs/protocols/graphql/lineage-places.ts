import { isJsonObject, memberOf, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';

/** Where a lineage edge between two entities is stored. */
export interface EdgePlace {
  /** The end whose aspect holds it. */
  readonly holder: string;
  readonly other: string;
  readonly aspectName: string;
  /** A list of records, in which `key` names the other end. */
  readonly list: string;
  readonly key: 'dataset' | 'destinationUrn';
  /** The older list of bare URNs, if there is one. */
  readonly bareList?: string;
}

/** By the entity types of the upstream and the downstream end. */
const PLACES = new Map<string, readonly [aspectName: string, list: string, bareList?: string]>([
  ['dataset dataset', ['upstreamLineage', 'upstreams']],
  ['dataset dataJob', ['dataJobInputOutput', 'inputDatasetEdges', 'inputDatasets']],
  ['dataJob dataJob', ['dataJobInputOutput', 'inputDatajobEdges', 'inputDatajobs']],
  ['dataJob dataset', ['dataJobInputOutput', 'outputDatasetEdges', 'outputDatasets']],
  ['dataset chart', ['chartInfo', 'inputEdges', 'inputs']],
  ['dataset dashboard', ['dashboardInfo', 'datasetEdges', 'datasets']],
  ['chart dashboard', ['dashboardInfo', 'chartEdges', 'charts']],
  ['dashboard dashboard', ['dashboardInfo', 'dashboards']],
]);

/** DataHub's mark on an edge that a person drew. */
export const DRAWN_BY_HAND = { source: 'UI' };

export function placeOfEdge(upstream: string, downstream: string): EdgePlace | undefined {
  const place = PLACES.get(`${entityTypeOf(upstream)} ${entityTypeOf(downstream)}`);
  if (!place) return undefined;
  const [aspectName, list, bareList] = place;
  const [holder, other] = list === 'outputDatasetEdges' ? [upstream, downstream] : [downstream, upstream];
  return { holder, other, aspectName, list, bareList, key: list === 'upstreams' ? 'dataset' : 'destinationUrn' };
}

const recordsByList = new WeakMap<Json[], Map<Json | undefined, JsonObject>>();

/** The edge's record in a value of its aspect. */
export function storedEdge({ list, key, other }: EdgePlace, value: JsonObject | undefined): JsonObject | undefined {
  const records = memberOf(value, list);
  if (!Array.isArray(records)) return undefined;
  const byOther = recordsByList.get(records) ?? new Map(records.filter(isJsonObject).map((each) => [each[key], each]));
  recordsByList.set(records, byOther);
  return byOther.get(other);
}
