import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { parseJson, stringifyJson, type Json } from '#json';
import { IconButton } from '../ui/controls.js';
import type { EditorProps } from './actions.js';

/** These have controls of their own. */
const EDITED_ELSEWHERE = ['description', 'hiddenColumns'];
const KNOWN_PROPERTIES = ['segmentGranularity', 'targetSegmentRows', 'clusterKeys', 'sealed'];

/** JSON if it is JSON, else plain text, so that `PT1H` needs no quotes. */
function valueOf(text: string): Json {
  try {
    return parseJson(text);
  } catch {
    return text;
  }
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' && valueOf(value) === value ? value : stringifyJson(value ?? null);
}

export function PropertiesEditor({ table, blocker, act }: EditorProps): ReactNode {
  const [draft, setDraft] = useState<{ property: string; text: string; version?: number }>({ property: '', text: '' });
  const properties = Object.entries(table.spec.properties).filter(([name]) => !EDITED_ELSEWHERE.includes(name));
  // The page may refresh while the user types. The edit is still checked against the version that they began from.
  const update = (fields: Partial<typeof draft>): void => setDraft({ version: table.updateTime, ...draft, ...fields });
  return (
    <section className="stack tight" aria-label="Properties">
      <h2 className="section-title">Properties</h2>
      <div className="panel">
        <table className="editable">
          <thead>
            <tr>
              <th>Property</th>
              <th>Value</th>
              <th>Actions</th>
            </tr>
          </thead>
          <tbody>
            {properties.map(([property, value]) => (
              <tr key={property}>
                <td className="strong">{property}</td>
                <td className="mono">{textOf(value)}</td>
                <td>
                  <div className="row actions">
                    <IconButton
                      icon={Pencil}
                      label={`Edit ${property}`}
                      blocker={blocker}
                      onClick={() => update({ property, text: textOf(value), version: table.updateTime })}
                    />
                    <IconButton
                      icon={Trash2}
                      label={`Remove ${property}`}
                      blocker={blocker}
                      onClick={() => act({ summary: `remove ${property}`, property, value: null })}
                    />
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        <form
          className="row form-row"
          onSubmit={(event) => {
            event.preventDefault();
            act(
              {
                summary: `set ${draft.property} to ${draft.text}`,
                property: draft.property,
                value: valueOf(draft.text),
              },
              draft.version,
            );
          }}
        >
          <input
            aria-label="Property name"
            placeholder="Property"
            list="druid-properties"
            required
            disabled={Boolean(blocker)}
            value={draft.property}
            onChange={({ target }) => update({ property: target.value })}
          />
          <datalist id="druid-properties">
            {KNOWN_PROPERTIES.map((each) => (
              <option key={each} value={each} />
            ))}
          </datalist>
          <input
            className="grow"
            aria-label="Property value"
            placeholder="Text or JSON"
            required
            disabled={Boolean(blocker)}
            value={draft.text}
            onChange={({ target }) => update({ text: target.value })}
          />
          <button className="button" disabled={Boolean(blocker)} title={blocker}>
            Set property
          </button>
        </form>
      </div>
    </section>
  );
}
