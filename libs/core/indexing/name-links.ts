import { isJsonObject, memberOf, type Json, type JsonObject } from '#base/json';
import { entityTypeOf, formatUrn, partsOf } from '#base/urn';
import { objectsIn, textsIn } from './objects-in.js';

/**
 * What a dataset says of another name.
 *
 * - `sibling`, `primary`: it is a sibling. With `primary`, the speaker is the one to show.
 * - `builtBy`: it is the dbt node that builds the speaker.
 * - `source`: it is the table that the speaker, a dbt source, stands for.
 * - `target`: it is what the speaker, a dbt node, builds to judge by name. That holds only if such a table exists and no table
 *   says `builtBy` of the speaker.
 * - `join`, `split`: a person's decision. A split outweighs every other link between the two.
 */
export type LinkKind = 'sibling' | 'primary' | 'builtBy' | 'source' | 'target' | 'join' | 'split';

export interface NameLink {
  readonly other: string;
  readonly kind: LinkKind;
}

const DBT = 'urn:li:dataPlatform:dbt';
/** The adapters of dbt that DataHub's platforms call otherwise. */
const PLATFORM_OF_ADAPTER = new Map([['sqlserver', 'mssql']]);
const DECISIONS = new Map<Json | undefined, LinkKind>([
  ['JOIN', 'join'],
  ['SPLIT', 'split'],
]);

const READERS = new Map<string, (urn: string, value: JsonObject) => NameLink[]>([
  ['siblings', siblingLinks],
  ['upstreamLineage', copyLinks],
  ['datasetProperties', targetLinks],
  ['twinDecisions', decidedLinks],
]);

export function statesNameLinks(urn: string, aspectName: string): boolean {
  return (
    READERS.has(aspectName) && entityTypeOf(urn) === 'dataset' && (aspectName !== 'datasetProperties' || isDbt(urn))
  );
}

/** The same link may come more than once. */
export function nameLinks(urn: string, aspectName: string, value: JsonObject): NameLink[] {
  const links = READERS.get(aspectName)?.(urn, value) ?? [];
  return links.filter(({ other }) => other !== urn && entityTypeOf(other) === 'dataset' && partsOf(other).length === 3);
}

export function isDbt(datasetUrn: string): boolean {
  return datasetUrn.startsWith(`urn:li:dataset:(${DBT},`);
}

/** Equal for the names of tables that differ only in case or quoting. */
export function plainSpelling(name: string): string {
  return name.replace(/["'`[\]]|%22|%60|%5B|%5D/gi, '').toLowerCase();
}

function siblingLinks(_urn: string, { siblings, primary }: JsonObject): NameLink[] {
  const kind = primary === true ? 'primary' : 'sibling';
  return textsIn(siblings).map((other) => ({ other, kind }));
}

/** dbt's connector names both ends of its edges after one table. A copy under another name, or in another environment, is a new table. */
function copyLinks(urn: string, { upstreams }: JsonObject): NameLink[] {
  return objectsIn(upstreams).flatMap(({ dataset: other, type }) => {
    if (type !== 'COPY' || typeof other !== 'string') return [];
    if (isDbt(urn) === isDbt(other) || tableOf(urn) !== tableOf(other)) return [];
    return [{ other, kind: isDbt(urn) ? 'source' : 'builtBy' }];
  });
}

function tableOf(urn: string): string {
  const [, name = '', environment] = partsOf(urn);
  return `${plainSpelling(name.slice(name.lastIndexOf('.') + 1))} ${environment}`;
}

/**
 * A warehouse's connector replaces a view's lineage, and dbt's edge with it. The node's own properties still tell where it
 * is built: under its name, less dbt's platform instance, which the connector may have put in lower case.
 */
function targetLinks(urn: string, { customProperties }: JsonObject): NameLink[] {
  const adapter = memberOf(customProperties, 'manifest_adapter');
  const materialization = memberOf(customProperties, 'materialization');
  if (typeof adapter !== 'string' || !/^\w+$/.test(adapter)) return [];
  if (materialization === undefined || materialization === 'ephemeral') return [];
  const platform = formatUrn('dataPlatform', [PLATFORM_OF_ADAPTER.get(adapter) ?? adapter]);
  const [, name = '', environment = ''] = partsOf(urn);
  const table = name.split('.').slice(-3).join('.');
  return [table, table.toLowerCase()].map((spelling) => ({
    other: formatUrn('dataset', [platform, spelling, environment]),
    kind: 'target',
  }));
}

function decidedLinks(_urn: string, { decisions }: JsonObject): NameLink[] {
  return Object.entries(isJsonObject(decisions) ? decisions : {}).flatMap(([other, decision]) => {
    const kind = DECISIONS.get(decision);
    return kind ? [{ other, kind }] : [];
  });
}
