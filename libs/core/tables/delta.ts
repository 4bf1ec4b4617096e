import { parseStored, type Json, type JsonObject } from '#base/json';
import type { Change, Proposal } from '#core/events';
import { specOf, type SpecAspect } from './aspect.js';
import { readColumns } from './columns.js';
import { invalid, objectAt, textAt } from './input.js';
import { KEEP, missing, proposalOf, write } from './proposals.js';
import { readSpec } from './rules.js';
import type { TableSpec } from './spec.js';
import { requireLegalId, SPEC_ASPECT, tableIdOf, type TableId } from './table-id.js';

const EVENT_TYPES = ['CREATE', 'UPDATE', 'PROPERTY_UPDATE', 'COLUMNS_UPDATE', 'DELETE'] as const;
type EventType = (typeof EVENT_TYPES)[number];

/** The last time that a date can hold. It leaves later versions room to rise without losing precision. */
const MAX_TIME = 8.64e15;

/** Druid's path shape: without a spec, it is a delete. */
export interface TableDelta {
  readonly id: TableId;
  readonly spec?: TableSpec;
  readonly updateTime: number;
}

/** Somebody else's edit, in Druid's path or event shape. `authorize` runs once the table is known, before its spec is read. */
export function readDelta(sent: Json | undefined, authorize: (id: TableId) => void): Proposal {
  const body = objectAt('the delta', sent);
  const isEvent = Object.hasOwn(body, 'table');
  const table = isEvent ? objectAt('table', body.table) : body;
  const id = readId(table.id);
  requireLegalId(id);
  authorize(id);
  const type = isEvent ? eventType(body.type) : table.spec == null ? 'DELETE' : 'UPDATE';
  const version = timeAt('updateTime', table.updateTime);
  const creationTime = isEvent && type !== 'DELETE' ? creationTimeOf(table) : undefined;
  const nextSpec = type === 'DELETE' ? undefined : readChange(id, type, objectAt('spec', table.spec));

  return proposalOf(id, (stored, { lastVersion, nextVersion }) => {
    if (version !== undefined && version <= lastVersion) return KEEP;
    if (!nextSpec)
      return stored || version !== undefined ? { action: 'deleteEntity', version: version ?? nextVersion } : KEEP;
    const spec = nextSpec(stored);
    return spec ? write(spec, stored?.creationTime ?? creationTime ?? version ?? nextVersion, version) : missing(id);
  });
}

/** A logged change as a delta, if it is a change of a table. */
export function deltaOf({ kind, urn, aspectName, changeType, value, version, time }: Change): TableDelta | undefined {
  const id = tableIdOf(urn);
  if (!id) return undefined;
  if (kind === 'purge' && [SPEC_ASPECT, ''].includes(aspectName)) return { id, updateTime: time };
  if (kind !== 'aspect' || aspectName !== SPEC_ASPECT) return undefined;
  if (changeType === 'DELETE') return { id, updateTime: version };
  return value === null ? undefined : { id, spec: specOf(parseStored(value) as SpecAspect), updateTime: version };
}

/** The two partial events replace one half of a stored spec, and give nothing if there is none. */
function readChange(id: TableId, type: EventType, sent: JsonObject): (stored?: SpecAspect) => TableSpec | undefined {
  if (type === 'CREATE' || type === 'UPDATE') {
    const spec = readSpec(id.schema, sent);
    return () => spec;
  }
  const half =
    type === 'PROPERTY_UPDATE'
      ? { properties: objectAt('properties', sent.properties ?? {}) }
      : { columns: readColumns(sent.columns) };
  return (stored) => stored && readSpec(id.schema, { ...specOf(stored), ...half });
}

function readId(sent: Json | undefined): TableId {
  const id = objectAt('id', sent);
  return { schema: textAt('id.schema', id.schema), name: textAt('id.name', id.name) };
}

function eventType(sent: Json | undefined): EventType {
  return EVENT_TYPES.find((type) => type === sent) ?? invalid('type', `must be one of ${EVENT_TYPES.join(', ')}`);
}

function creationTimeOf({ creationTime }: JsonObject): number | undefined {
  return typeof creationTime === 'number' && creationTime <= 0 ? undefined : timeAt('creationTime', creationTime);
}

/** Nothing for a time that is missing, null or 0. */
function timeAt(path: string, sent: Json | undefined): number | undefined {
  if (sent == null || sent === 0) return undefined;
  if (typeof sent === 'number' && Number.isInteger(sent) && sent > 0 && sent <= MAX_TIME) return sent;
  return invalid(path, `must be a whole number of milliseconds from 0 to ${MAX_TIME}`);
}
