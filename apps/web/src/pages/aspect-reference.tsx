import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeType, type Field, type RecordType, type Type } from '#model/pdl';
import { toggled, useAddress } from '../address.js';
import type { AspectSchema, ModelSchema } from '../api/model.js';
import { firstLine } from '../ui/first-line.js';
import { TableHead } from '../ui/table-head.js';

interface AspectReferenceProps {
  readonly model: ModelSchema;
  readonly schema: AspectSchema;
  readonly isKey: boolean;
}

interface FieldRow {
  /** The names of the fields that lead to it. */
  readonly names: readonly string[];
  readonly field: Field;
}

const MAX_DEPTH = 3;

export function AspectReference({ model, schema, isKey }: AspectReferenceProps): ReactNode {
  const address = useAddress();
  const open = address.getAll('aspect').includes(schema.name) !== isKey;
  return (
    <section className="panel">
      <button
        className="fold"
        aria-expanded={open}
        onClick={() => address.replace({ aspect: toggled(address.getAll('aspect'), schema.name) })}
      >
        <ChevronRight size={14} />
        <span className="strong">{schema.name}</span>
        {isKey && <span className="badge">Key</span>}
        {schema.timeseries && <span className="badge">Timeseries</span>}
        <span className="muted small ellipsis">{firstLine(schema.record.doc ?? '')}</span>
      </button>
      {open && (
        <table className="reference">
          <TableHead headings={['Field', 'Type', 'Meaning']} />
          <tbody>
            {rowsOf(model, schema.record, []).map((row) => (
              <Row key={row.names.join('.')} model={model} row={row} schema={schema} />
            ))}
          </tbody>
        </table>
      )}
    </section>
  );
}

function itemType(model: ModelSchema, type: Type): ReturnType<ModelSchema['resolve']> {
  const resolved = model.resolve(type);
  if (resolved?.kind === 'array') return itemType(model, resolved.items);
  return resolved?.kind === 'map' ? itemType(model, resolved.values) : resolved;
}

/** Audit stamps stay folded: nearly every record has one, and they are all alike. */
function rowsOf(model: ModelSchema, record: RecordType, above: readonly string[]): FieldRow[] {
  return record.fields.flatMap((field) => {
    const names = [...above, field.name];
    const inner = itemType(model, field.type);
    const unfolds = inner?.kind === 'record' && names.length < MAX_DEPTH && !/Stamps?$/.test(inner.name);
    return [{ names, field }, ...(unfolds ? rowsOf(model, inner, names) : [])];
  });
}

function Row({
  model,
  row: { names, field },
  schema,
}: {
  model: ModelSchema;
  row: FieldRow;
  schema: AspectSchema;
}): ReactNode {
  const isHere = ({ path }: { path: readonly string[] }): boolean =>
    path.filter((step) => /^(?!string$)\w+$/.test(step)).join() === names.join();
  const inner = itemType(model, field.type);
  const notes = [
    ...schema.searchFields.filter(isHere).map(({ fieldName }) => `Searchable as ${fieldName}`),
    ...schema.relationships
      .filter(isHere)
      .map(({ name, entityTypes }) => `${name} → ${entityTypes.join(', ') || 'any'}`),
  ];
  return (
    <tr>
      <td>
        <span className="strong" style={{ marginLeft: (names.length - 1) * 16 }}>
          {field.name}
        </span>
      </td>
      <td className="mono muted">
        {field.optional && 'optional '}
        {describeType(field.type)}
      </td>
      <td>
        <div className="stack tighter">
          {field.doc && <p>{field.doc.replaceAll('`', '')}</p>}
          {inner?.kind === 'enum' && <p className="mono muted">{inner.symbols.map(({ name }) => name).join(', ')}</p>}
          {notes.length > 0 && (
            <div className="chips">
              {notes.map((note) => (
                <span key={note} className="badge">
                  {note}
                </span>
              ))}
            </div>
          )}
        </div>
      </td>
    </tr>
  );
}
