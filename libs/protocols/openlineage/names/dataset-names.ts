import { encodeUrnPart, formatUrn } from '#base/urn';
import { matchesGlob } from '#core/access';
import type { Dataset } from '../event/schema.js';
import type { Mapping, Rule } from './mapping.js';

export interface Identifier {
  readonly namespace: string;
  readonly name: string;
}

/** A dataset as DataHub's connector for its platform names it. */
export interface DatasetName {
  readonly urn: string;
  /** It is a place in a file system or an object store, and so may turn out to hold a table. */
  readonly isPath: boolean;
  readonly column: (name: string) => string;
}

const PLATFORMS = new Map([
  ['postgresql', 'postgres'],
  ['awsathena', 'athena'],
  ['sqlserver', 'mssql'],
  ['s3a', 's3'],
  ['s3n', 's3'],
  ['gs', 'gcs'],
  ['abfs', 'abs'],
  ['abfss', 'abs'],
  ['wasb', 'abs'],
  ['wasbs', 'abs'],
]);
const STORAGE = new Set(['s3', 'gcs', 'abs', 'hdfs', 'file', 'dbfs']);
/** A symlink into one of these names a table of its own. Any other names one in a Hive metastore. */
const WAREHOUSES = new Set(['glue', 'bigquery', 'snowflake', 'redshift', 'postgres', 'mysql', 'mssql', 'athena']);
const LOWER_CASE = new Set(['snowflake', 'redshift']);

export function nameOf({ namespace, name }: Identifier, mapping: Mapping): DatasetName {
  const platform = platformOf(namespace);
  const rule = mapping(namespace);
  if (!STORAGE.has(platform)) return named(platform, tableName(platform, name), rule, false);
  return named(platform, foldPath(pathName(platform, namespace, name), rule.paths), rule, true);
}

/** The name that wins among a dataset's own and its symlinks, and the paths that are the same asset. */
export function namesOf(dataset: Dataset, mapping: Mapping): DatasetName & { paths: string[] } {
  const own = nameOf(dataset, mapping);
  const links = (type: string): Identifier[] =>
    (dataset.facets?.symlinks?.identifiers ?? []).filter((link) => link.type?.toUpperCase() === type);
  if (!own.isPath) {
    const locations = links('LOCATION').map((link) => nameOf(link, mapping));
    return { ...own, paths: locations.filter(({ isPath }) => isPath).map(({ urn }) => urn) };
  }
  const tables = links('TABLE');
  const table = tables.find(({ namespace }) => platformOf(namespace) === 'glue') ?? tables[0];
  if (!table) return { ...own, paths: [] };
  const linked = linkedTable(table, dataset.facets?.catalog?.framework, mapping);
  return { ...linked, paths: linked.urn === own.urn ? [] : [own.urn] };
}

function linkedTable({ namespace, name }: Identifier, framework: string | undefined, mapping: Mapping): DatasetName {
  const linked = platformOf(namespace);
  const platform = WAREHOUSES.has(linked) ? linked : framework?.toLowerCase() === 'iceberg' ? 'iceberg' : 'hive';
  const rule = mapping(namespace);
  return named(
    platform,
    tableName(platform, name),
    STORAGE.has(linked) ? { env: rule.env, ...rule.tables } : rule,
    false,
  );
}

function platformOf(namespace: string): string {
  if (/^(arn:)?aws[\w-]*:glue:/i.test(namespace)) return 'glue';
  if (namespace.startsWith('/')) return 'file';
  const scheme = /^(?:jdbc:)?([a-z][\w+.-]*):/i.exec(namespace)?.[1] ?? namespace;
  return PLATFORMS.get(scheme.toLowerCase()) ?? scheme.toLowerCase();
}

function tableName(platform: string, name: string): string {
  switch (platform) {
    case 'snowflake':
      return name.replaceAll('"', '');
    case 'bigquery':
      return name.replace(/[@$][^.]*$/, '').replace(/(?<=[^.])_(\d{8}|\d{0,7}\*)$/, '');
    case 'glue':
      return name.replace(/^table\/([^/]+)\//, '$1.');
    case 'athena':
      return name.split('.').slice(-2).join('.');
    default:
      return name;
  }
}

function pathName(platform: string, namespace: string, name: string): string {
  const place = namespace.startsWith('/') ? namespace : namespace.replace(/^[^:]*:?\/*/, '');
  const root = platform === 'abs' ? place.replace(/@[^/]*/, '') : place;
  return `${root}/${name}`.split('/').filter(Boolean).join('/') || '/';
}

/** Cuts a path to the first pattern that its start matches. As in a connector's `path_spec`, `{table}` ends a pattern. */
function foldPath(path: string, patterns: readonly string[] = []): string {
  const folders = path.split('/');
  for (const pattern of patterns) {
    const globs = pattern
      .replace(/^\w+:\/\//, '')
      .replace(/(\{table\}[^/]*).*/, '$1')
      .replace(/\{[^}]*\}/g, '*')
      .split('/')
      .filter(Boolean);
    if (
      globs.length > 0 &&
      globs.length <= folders.length &&
      globs.every((glob, at) => matchesGlob(glob, folders[at] ?? ''))
    )
      return folders.slice(0, globs.length).join('/');
  }
  return path;
}

function named(native: string, name: string, rule: Rule, isPath: boolean): DatasetName {
  const { platform = native, instance, env = 'PROD', case: letters = LOWER_CASE.has(native) ? 'lower' : 'keep' } = rule;
  const spell = (text: string): string =>
    letters === 'keep' ? text : letters === 'lower' ? text.toLowerCase() : text.toUpperCase();
  const id = encodeUrnPart(`${instance ? `${instance}.` : ''}${spell(name)}`);
  return {
    urn: formatUrn('dataset', [formatUrn('dataPlatform', [encodeUrnPart(platform)]), id, env]),
    isPath,
    // Other connectors leave columns as they are when they change the case of a URN.
    column: LOWER_CASE.has(native) ? spell : (column) => column,
  };
}
