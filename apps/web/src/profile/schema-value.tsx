import { useState, type ReactNode } from 'react';
import { getOwn, isJsonObject, type Json, type JsonObject } from '#base/json';
import { parseUrn } from '#base/urn';
import type { RecordType, Type } from '#model/pdl';
import type { ModelSchema } from '../api/model.js';
import { EntityLink } from '../ui/links.js';
import { lastStep, words } from '../ui/names.js';
import { StoredText } from '../ui/stored-text.js';
import { formatDuration, formatTime } from '../ui/time.js';

interface ValueProps {
  readonly model: ModelSchema;
  /** Absent for a field that the schema does not know, which the server keeps as it was sent. */
  readonly type: Type | undefined;
  readonly value: Json | undefined;
  /** Of the field that holds it. */
  readonly name?: string;
}

const PAGE_SIZE = 25;
const TIME_FIELD = /^(time|date|created|lastModified|lastRefreshed)$|(Time|At|Timestamp|imeMillis|stampMillis|TimeMs)$/;
const DURATION_FIELD = /[dD]uration(Millis|Ms)$/;

/** A time or a duration is shown formatted, so its label drops the unit. */
const labelOf = (name: string): string =>
  words(TIME_FIELD.test(name) || DURATION_FIELD.test(name) ? name.replace(/(Millis|Ms)$/, '') : name);

export const isBlank = (value: Json | undefined): boolean =>
  value == null || (typeof value === 'object' && Object.keys(value).length === 0);

/** Any stored value, labelled and formatted by its schema. */
export function SchemaValue({ model, type: declared, value, name = '' }: ValueProps): ReactNode {
  const type = declared && model.resolve(declared);
  if (value == null || isBlank(value)) return <span className="muted">None</span>;
  if (Array.isArray(value))
    return <Items model={model} type={type?.kind === 'array' ? type.items : undefined} items={value} />;
  if (isJsonObject(value)) {
    if (type?.kind !== 'union') return <Fields model={model} type={declared} value={value} name={name} />;
    const [key = '', member] = Object.entries(value)[0] ?? [];
    if (isBlank(member)) return lastStep(key);
    return <SchemaValue model={model} type={type.members.find((each) => each.key === key)?.type} value={member} />;
  }
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (typeof value === 'string')
    return type?.kind === 'enum' ? <span className="badge">{words(value)}</span> : <StoredText text={value} />;
  if (DURATION_FIELD.test(name)) return formatDuration(Number(value));
  return type?.kind === 'long' && TIME_FIELD.test(name) && value > 0 ? formatTime(Number(value)) : String(value);
}

function Fields({ model, type: declared, value, name: holder }: ValueProps & { value: JsonObject }): ReactNode {
  const type = declared && model.resolve(declared);
  const fields = new Map(type?.kind === 'record' ? type.fields.map((field) => [field.name, field]) : []);
  const names = [...new Set([...fields.keys(), ...Object.keys(value)])].filter((name) => !isBlank(getOwn(value, name)));
  if (holder && isStamp(value)) return <Stamp {...value} />;
  const [only] = names;
  // `created: {time}` reads better as "Created" and the time than with a second label.
  if (holder && only && names.length === 1 && fields.has(only) && (only === 'time' || fields.size === 1))
    return <SchemaValue model={model} type={fields.get(only)?.type} value={getOwn(value, only)} name={only} />;
  return (
    <dl className="fields">
      {names.map((name) => (
        <div key={name}>
          <dt title={fields.get(name)?.doc}>{fields.has(name) ? labelOf(name) : name}</dt>
          <dd>
            <SchemaValue
              model={model}
              type={type?.kind === 'map' ? type.values : fields.get(name)?.type}
              value={getOwn(value, name)}
              name={name}
            />
          </dd>
        </div>
      ))}
    </dl>
  );
}

type AuditStamp = { time: number; actor: string };

function isStamp(value: JsonObject): value is AuditStamp {
  const { time, actor } = value;
  return typeof time === 'number' && typeof actor === 'string' && parseUrn(actor).ok && Object.keys(value).length === 2;
}

/** Connectors that do not know the time send 0. */
function Stamp({ time, actor }: AuditStamp): ReactNode {
  return (
    <>
      {time > 0 ? formatTime(time) : <span className="muted">At an unknown time</span>}{' '}
      <span className="muted">by</span> <EntityLink urn={actor} bare />
    </>
  );
}

function Items({ model, type, items }: { model: ModelSchema; type: Type | undefined; items: Json[] }): ReactNode {
  const [maxShown, setMaxShown] = useState(PAGE_SIZE);
  const shown = items.slice(0, maxShown);
  const record = type && model.resolve(type);
  const rows = shown.filter(isJsonObject);
  const columns = record?.kind === 'record' && rows.length === shown.length ? flatColumns(record, rows) : undefined;
  return (
    <div className="items">
      {columns ? (
        <table>
          <thead className={columns.length === 1 ? 'spoken' : undefined}>
            <tr>
              {columns.map(({ name }) => (
                <th key={name}>{labelOf(name)}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, at) => (
              <tr key={at}>
                {columns.map(({ name, type }) => (
                  <td key={name}>
                    {Object.hasOwn(row, name) && (
                      <SchemaValue model={model} type={type} value={row[name]} name={name} />
                    )}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      ) : (
        shown.map((item, at) => (
          <div key={at}>
            <SchemaValue model={model} type={type} value={item} />
          </div>
        ))
      )}
      {items.length > maxShown && (
        <button className="link" onClick={() => setMaxShown(maxShown * 4)}>
          Show more of {items.length.toLocaleString()}
        </button>
      )}
    </div>
  );
}

/** The fields in use, if the records are few and flat enough to read better as a table. */
function flatColumns(record: RecordType, rows: readonly JsonObject[]): RecordType['fields'] | undefined {
  const used = new Set(rows.flatMap((row) => Object.keys(row)));
  const columns = record.fields.filter(({ name }) => used.has(name));
  const isFlat = rows.every((row) => Object.values(row).every((value) => typeof value !== 'object'));
  return isFlat && columns.length === used.size && used.size > 0 && used.size <= 5 ? columns : undefined;
}
