import { isJsonObject, memberOf, stringifyJson, toAsciiJson, type Json, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { diffAspect, type AspectVersions, type Difference, type Noun } from '#core/diff';
import { columnUrn } from '#core/indexing';

/** DataHub's `EntityChangeEvent_v1`. */
export interface EntityChangeEvent extends Found {
  readonly entityType: string;
  readonly entityUrn: string;
  readonly auditStamp: { readonly time: number; readonly actor: string };
  readonly version: 0;
}

interface Found {
  /** Absent if it is the entity that changed. */
  readonly entityUrn?: string;
  readonly category: string;
  readonly operation: string;
  readonly modifier?: string;
  readonly parameters?: Readonly<Record<string, Json | undefined>>;
}

type Reader = (change: AspectVersions) => Found[];

const OPERATIONS = { added: 'ADD', removed: 'REMOVE', changed: 'MODIFY' } as const;
const LABELS = new Map<Noun | undefined, readonly [category: string, parameter: string]>([
  ['tag', ['TAG', 'tagUrn']],
  ['term', ['GLOSSARY_TERM', 'termUrn']],
  ['domain', ['DOMAIN', 'domainUrn']],
]);

const labels: Reader = (change) => diffAspect(change).flatMap(labelEvent);
const description: Reader = ({ previousValue, value }) =>
  documentationEvent(previousValue?.description, value?.description);

const READERS = new Map<string, Reader>([
  ['globalTags', labels],
  ['glossaryTerms', labels],
  ['domains', labels],
  ['ownership', ownerEvents],
  ['structuredProperties', propertyEvents],
  ['schemaMetadata', schemaEvents],
  ['editableSchemaMetadata', (change) => diffAspect(change).flatMap((each) => annotationEvent(change.urn, each))],
  ['datasetProperties', description],
  ['editableDatasetProperties', description],
  ['containerProperties', description],
  ['editableContainerProperties', description],
  ['documentation', ({ previousValue, value }) => documentationEvent(firstText(previousValue), firstText(value))],
  ['deprecation', deprecationEvent],
  ['status', statusEvent],
  ['assertionRunEvent', assertionEvent],
  ['dataProcessInstanceRunEvent', runEvent],
]);

/** Whether a change of this aspect can have events, so that the others need not be parsed. */
export function mayHaveEvents(urn: string, aspectName: string): boolean {
  return READERS.has(aspectName) || isKey(urn, aspectName);
}

/** What DataHub's actions are told of one change. */
export function entityChangeEvents(change: AspectVersions & { time: number; actor: string }): EntityChangeEvent[] {
  const { urn, aspectName, time, actor } = change;
  const found = isKey(urn, aspectName) ? lifecycleEvent(change) : (READERS.get(aspectName)?.(change) ?? []);
  return found.map(({ entityUrn = urn, category, operation, modifier, parameters }) => ({
    entityType: entityTypeOf(entityUrn),
    entityUrn,
    category,
    operation,
    modifier,
    parameters,
    auditStamp: { time, actor },
    version: 0,
  }));
}

/** The envelope of `PlatformEvent_v1`. */
export function platformEventOf(event: EntityChangeEvent): JsonObject {
  return {
    header: { timestampMillis: event.auditStamp.time },
    name: 'entityChangeEvent',
    payload: { value: asciiJson(event), contentType: 'application/json' },
  };
}

/** For a field of bytes, which clients decode in different ways that all agree on ASCII. */
export function asciiJson(value: object): string {
  return toAsciiJson(stringifyJson(value));
}

function isKey(urn: string, aspectName: string): boolean {
  return aspectName.toLowerCase() === `${entityTypeOf(urn).toLowerCase()}key`;
}

function lifecycleEvent({ previousValue, value }: AspectVersions): Found[] {
  return !previousValue === !value ? [] : [{ category: 'LIFECYCLE', operation: value ? 'CREATE' : 'HARD_DELETE' }];
}

function statusEvent({ previousValue, value }: AspectVersions): Found[] {
  const [was, is] = [previousValue?.removed === true, value?.removed === true];
  // A hard delete takes the status too, and brings nothing back.
  return was === is || !value ? [] : [{ category: 'LIFECYCLE', operation: is ? 'SOFT_DELETE' : 'REINSTATE' }];
}

function deprecationEvent({ previousValue, value }: AspectVersions): Found[] {
  if ((previousValue?.deprecated === true) === (value?.deprecated === true)) return [];
  const { deprecated, note, decommissionTime: time } = value ?? {};
  const parameters = deprecated
    ? { status: 'DEPRECATED', note, timestamp: time && stringifyJson(time) }
    : { status: 'ACTIVE' };
  return [{ category: 'DEPRECATION', operation: 'MODIFY', parameters }];
}

function documentationEvent(before: Json | undefined, after: Json | undefined): Found[] {
  if (before === after) return [];
  const operation = before === undefined ? 'ADD' : after === undefined ? 'REMOVE' : 'MODIFY';
  return [{ category: 'DOCUMENTATION', operation, parameters: { description: after ?? before } }];
}

function firstText(documentation: JsonObject | undefined): Json | undefined {
  return itemsOf(documentation, 'documentations')[0]?.documentation;
}

function labelEvent({ op, path, item, before, after, audit }: Difference): Found[] {
  const [category, parameter] = LABELS.get(item?.noun) ?? [];
  if (!item || !category || !parameter || audit || !path.endsWith(`[${item.key}]`)) return [];
  const label = after ?? before;
  const parameters = {
    [parameter]: item.key,
    context: memberOf(label, 'context') ?? '{}',
    sourceDetails: sourceOf(label),
  };
  return [{ category, operation: OPERATIONS[op], modifier: item.key, parameters }];
}

/** To DataHub one person in two roles is two owners, so a change of role is a removal and an addition. */
function ownerEvents({ previousValue, value }: AspectVersions): Found[] {
  const [before, after] = [previousValue, value].map(
    (each) =>
      new Map(itemsOf(each, 'owners').map((owner) => [stringifyJson([owner.owner, owner.type, owner.typeUrn]), owner])),
  );
  const missing = (operation: string, from = new Map<string, JsonObject>(), other = from): Found[] =>
    [...from].flatMap(([key, owner]) => {
      const parameters = {
        ownerUrn: owner.owner,
        ownerType: owner.type,
        ownerTypeUrn: owner.typeUrn,
        sourceDetails: sourceOf(owner),
      };
      return other.has(key) ? [] : [{ category: 'OWNERSHIP', operation, modifier: owner.owner as string, parameters }];
    });
  return [...missing('REMOVE', before, after), ...missing('ADD', after, before)];
}

function propertyEvents({ previousValue, value }: AspectVersions): Found[] {
  const [before, after] = [previousValue, value].map(
    (each) => new Map(itemsOf(each, 'properties').map((property) => [property.propertyUrn as string, property])),
  );
  const valuesOf = (property?: JsonObject): string | undefined =>
    property && stringifyJson(itemsOf(property, 'values').flatMap((union) => Object.values(union)));
  return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])].flatMap((propertyUrn) => {
    const [old, now] = [before?.get(propertyUrn), after?.get(propertyUrn)];
    if (valuesOf(old) === valuesOf(now)) return [];
    const parameters = { propertyUrn, propertyValues: valuesOf(now ?? old), sourceDetails: sourceOf(now ?? old) };
    const operation = old ? (now ? 'MODIFY' : 'REMOVE') : 'ADD';
    return [{ category: 'STRUCTURED_PROPERTY', operation, modifier: propertyUrn, parameters }];
  });
}

function schemaEvents(change: AspectVersions): Found[] {
  const { urn, previousValue } = change;
  const earlier = new Map(itemsOf(previousValue, 'fields').map((field) => [field.fieldPath, field]));
  return diffAspect(change).flatMap((difference) => {
    const { op, path, item, column, before, after, breaking } = difference;
    if (column === undefined) return [];
    const structural = (operation: string, field: Json | undefined, modificationCategory: string): Found => {
      const [fieldUrn, nullable] = [columnUrn(urn, column), memberOf(field, 'nullable') ?? false];
      const parameters = { fieldPath: column, fieldUrn, nullable, modificationCategory };
      return { category: 'TECHNICAL_SCHEMA', operation, modifier: fieldUrn, parameters };
    };
    if (breaking === 'columnRetyped') return [structural('MODIFY', earlier.get(column), 'TYPE_CHANGE')];
    if (path !== `fields[${item?.key}]`) return annotationEvent(urn, difference);
    return [structural(OPERATIONS[op], after ?? before, 'OTHER'), ...ofWholeColumn(urn, before, after)];
  });
}

/** A column that comes or goes brings or takes its description, tags and terms. */
function ofWholeColumn(urn: string, before: Json | undefined, after: Json | undefined): Found[] {
  const annotationsOf = (field: Json | undefined): JsonObject | undefined => {
    if (!isJsonObject(field)) return undefined;
    const kept = ['fieldPath', 'description', 'globalTags', 'glossaryTerms'].filter((name) => name in field);
    return kept.length > 1
      ? { fields: [Object.fromEntries(kept.map((name) => [name, field[name] ?? null]))] }
      : undefined;
  };
  const versions = {
    urn,
    aspectName: 'editableSchemaMetadata',
    previousValue: annotationsOf(before),
    value: annotationsOf(after),
  };
  return diffAspect(versions).flatMap((difference) => annotationEvent(urn, difference));
}

function annotationEvent(parentUrn: string, difference: Difference): Found[] {
  const { path, item, column: fieldPath, before, after } = difference;
  if (fieldPath === undefined) return [];
  const isDescription = item?.noun === 'column' && path.endsWith('].description');
  return (isDescription ? documentationEvent(before, after) : labelEvent(difference)).map((found) => ({
    modifier: fieldPath,
    ...found,
    entityUrn: columnUrn(parentUrn, fieldPath),
    parameters: { ...found.parameters, fieldPath, parentUrn },
  }));
}

function assertionEvent({ value }: AspectVersions): Found[] {
  if (value?.status !== 'COMPLETE') return [];
  const { status: runResult, runId, asserteeUrn, result } = value;
  const parameters = { runResult, runId, asserteeUrn, assertionResult: memberOf(result, 'type') };
  return [{ category: 'RUN', operation: 'COMPLETED', parameters }];
}

function runEvent({ value }: AspectVersions): Found[] {
  if (!value) return [];
  const parameters = { attempt: value.attempt, runResult: memberOf(value.result, 'type') };
  return [{ category: 'RUN', operation: value.status === 'COMPLETE' ? 'COMPLETED' : 'STARTED', parameters }];
}

function itemsOf(value: JsonObject | undefined, list: string): JsonObject[] {
  const items = value?.[list];
  return Array.isArray(items) ? items.filter(isJsonObject) : [];
}

function sourceOf(item: Json | undefined): string {
  return stringifyJson(memberOf(memberOf(item, 'attribution'), 'sourceDetail') ?? {});
}
