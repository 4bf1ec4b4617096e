import { useState, type ReactNode } from 'react';
import { aspectOf, readSpec, requireLegalId, SCHEMAS, SPEC_ASPECT, tableUrn } from '#core/tables';
import { fetchStored } from '../editing/stored-entity.js';
import { EditForm } from '../editing/edit-form.js';
import type { Edit } from '../editing/patches.js';
import type { CreateProps } from '../registry/entity-registry.js';

const WRITABLE = [...SCHEMAS].filter(([, { tableType }]) => tableType);

/** Columns and further properties are added on the table's page. An external table has a format only with columns. */
export default function CreateTable({ onCreated }: CreateProps): ReactNode {
  const [schema, setSchema] = useState('druid');
  const [fields, setFields] = useState({ name: '', description: '', source: '', format: '', columns: '' });
  const type = SCHEMAS.get(schema)?.tableType;
  const id = { schema, name: fields.name.trim() };
  const urn = tableUrn(id);
  const bound = (field: keyof typeof fields): object => ({
    value: fields[field],
    onChange: ({ target }: { target: { value: string } }) => setFields({ ...fields, [field]: target.value }),
  });

  async function edits(): Promise<Edit[]> {
    requireLegalId(id);
    const { description, source, format } = fields;
    const given = Object.entries(type === 'extern' ? { description, source, format } : { description });
    const properties = Object.fromEntries(given.filter(([, text]) => text.trim()));
    const columns =
      type === 'extern'
        ? fields.columns.split(',').flatMap((name) => (name.trim() ? { name: name.trim(), dataType: 'VARCHAR' } : []))
        : [{ name: '__time', dataType: 'TIMESTAMP' }];
    const spec = readSpec(schema, { type, properties, columns });
    if ((await fetchStored(urn, [SPEC_ASPECT])).aspects[SPEC_ASPECT])
      throw new Error(`The table ${schema}.${id.name} exists already.`);
    return [{ urn, aspectName: SPEC_ASPECT, value: aspectOf(spec) }];
  }

  return (
    <EditForm
      summary={`create the table ${schema}.${id.name}`}
      edits={edits}
      verb="Create table"
      onSaved={() => onCreated(urn)}
    >
      <label className="form-field">
        <span>Name</span>
        <input required autoFocus {...bound('name')} />
      </label>
      <label className="form-field">
        <span>Schema</span>
        <select value={schema} onChange={({ target }) => setSchema(target.value)}>
          {WRITABLE.map(([name, { tableType }]) => (
            <option key={name} value={name}>
              {name}: {tableType === 'extern' ? 'an external table' : 'a datasource'}
            </option>
          ))}
        </select>
      </label>
      <label className="form-field">
        <span>Description</span>
        <textarea rows={3} placeholder="Markdown" {...bound('description')} />
      </label>
      {type === 'extern' && (
        <>
          <label className="form-field">
            <span>Source</span>
            <textarea
              className="mono"
              rows={3}
              required
              placeholder='{"type": "s3", "prefixes": ["s3://bucket/orders/"]}'
              {...bound('source')}
            />
          </label>
          <label className="form-field">
            <span>Format</span>
            <input className="mono" placeholder='{"type": "parquet"}' {...bound('format')} />
          </label>
          <label className="form-field">
            <span>Columns, if it has a format</span>
            <input placeholder="id, status, amount" {...bound('columns')} />
          </label>
        </>
      )}
    </EditForm>
  );
}
