import { encodeUrnPart, formatUrn } from '#base/urn';
import type { Difference, Noun } from '#core/diff';

export const CATEGORIES = [
  'TAG',
  'OWNERSHIP',
  'GLOSSARY_TERM',
  'TECHNICAL_SCHEMA',
  'DOCUMENTATION',
  'DOMAIN',
  'STRUCTURED_PROPERTY',
  'APPLICATION',
  'ASSET_MEMBERSHIP',
  'VERSIONING',
] as const;
export type Category = (typeof CATEGORIES)[number];

const SEVERITIES = ['MAJOR', 'MINOR', 'PATCH'] as const;
type Severity = (typeof SEVERITIES)[number];

/** What the timeline needs of a change. */
export interface DiffedChange {
  readonly urn: string;
  readonly aspectName: string;
  readonly time: number;
  readonly actor: string;
  readonly diff: readonly Difference[];
}

interface ChangeEvent {
  readonly entityUrn: string;
  readonly category: Category;
  readonly operation: 'ADD' | 'REMOVE' | 'MODIFY';
  readonly modifier?: string;
  readonly semVerChange: Severity;
  readonly description: string;
  readonly auditStamp: { readonly time: number; readonly actor: string };
}

export interface Transaction {
  readonly timestamp: number;
  readonly actor: string;
  readonly semVer: string;
  readonly semVerChange: Severity;
  readonly changeEvents: readonly ChangeEvent[];
  readonly rawDiff: readonly Difference[];
}

const OPERATIONS = { added: 'ADD', removed: 'REMOVE', changed: 'MODIFY' } as const;
const DOCUMENTATION_PATH = /^(?:.*\]\.)?(?:description|definition)$/;
const BY_NOUN = new Map<Noun | undefined, Category>([
  ['tag', 'TAG'],
  ['term', 'GLOSSARY_TERM'],
]);
const BY_ASPECT = new Map<string, Category>([
  ['ownership', 'OWNERSHIP'],
  ['documentation', 'DOCUMENTATION'],
  ['institutionalMemory', 'DOCUMENTATION'],
  ['domains', 'DOMAIN'],
  ['structuredProperties', 'STRUCTURED_PROPERTY'],
  ['applications', 'APPLICATION'],
  ['versionProperties', 'VERSIONING'],
]);

/**
 * DataHub's view of an entity's history, oldest first. The first transaction is version 0.0.0; after it a breaking change
 * raises the major number, a change of wording the patch number, and any other the minor one.
 */
export function timelineOf(changes: readonly DiffedChange[], categories: readonly Category[]): Transaction[] {
  const transactions: Transaction[] = [];
  let version = [0, 0, 0];
  for (const change of changes) {
    const found = change.diff.flatMap((difference) => {
      const category = categoryOf(change.aspectName, difference);
      return category && categories.includes(category)
        ? [{ difference, event: eventOf(change, difference, category) }]
        : [];
    });
    const level = SEVERITIES.findIndex((severity) => found.some(({ event }) => event.semVerChange === severity));
    const semVerChange = SEVERITIES[level];
    if (!semVerChange) continue;
    if (transactions.length > 0) version = version.map((part, at) => (at < level ? part : at === level ? part + 1 : 0));
    transactions.push({
      timestamp: change.time,
      actor: change.actor,
      semVer: `${version.join('.')}-computed`,
      semVerChange,
      changeEvents: found.map(({ event }) => event),
      rawDiff: found.map(({ difference }) => difference),
    });
  }
  return transactions;
}

function categoryOf(aspectName: string, { path, item, column, audit }: Difference): Category | undefined {
  if (audit) return undefined;
  if (aspectName === 'dataProductProperties' && path.startsWith('assets[')) return 'ASSET_MEMBERSHIP';
  const category = BY_ASPECT.get(aspectName) ?? BY_NOUN.get(item?.noun);
  if (category) return category;
  if (DOCUMENTATION_PATH.test(path)) return 'DOCUMENTATION';
  const isStructure = column !== undefined || path.startsWith('primaryKeys');
  return aspectName === 'schemaMetadata' && isStructure ? 'TECHNICAL_SCHEMA' : undefined;
}

function eventOf({ urn, time, actor }: DiffedChange, difference: Difference, category: Category): ChangeEvent {
  const { op, column, item, breaking, description } = difference;
  const field = column === undefined ? undefined : formatUrn('schemaField', [urn, encodeUrnPart(column)]);
  const aboutColumn = item?.noun === 'column';
  return {
    entityUrn: aboutColumn ? urn : (field ?? urn),
    category,
    operation: OPERATIONS[op],
    modifier: aboutColumn ? field : item?.key,
    semVerChange: breaking ? 'MAJOR' : category === 'DOCUMENTATION' && op === 'changed' ? 'PATCH' : 'MINOR',
    description,
    auditStamp: { time, actor },
  };
}
