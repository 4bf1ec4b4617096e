import { Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { getOwn, jsonEquals } from '#base/json';
import type { TableMetadata } from '#core/tables';
import { IconButton } from '../ui/controls.js';
import { TableHead } from '../ui/table-head.js';
import { ignoreSecondClick } from '../editing/second-click.js';
import { setProperty, type EditorProps } from './actions.js';
import { textOf, valueOf } from './property-text.js';

/** These have controls of their own. */
const EDITED_ELSEWHERE = ['description', 'hiddenColumns'];
const KNOWN_PROPERTIES = ['segmentGranularity', 'targetSegmentRows', 'clusterKeys', 'sealed'];

interface Draft {
  readonly property: string;
  readonly text: string;
  /** The table as it was when the user began. The page may refresh while they type. */
  readonly seen?: TableMetadata;
}

const NO_DRAFT: Draft = { property: '', text: '' };

export function PropertiesEditor({ table, blocker, act }: EditorProps): ReactNode {
  const [draft, setDraft] = useState(NO_DRAFT);
  const properties = Object.entries(table.spec.properties).filter(([name]) => !EDITED_ELSEWHERE.includes(name));
  const update = (fields: Partial<Draft>): void => setDraft({ seen: table, ...draft, ...fields });

  function submit(): void {
    const { text, seen = table } = draft;
    const property = Object.hasOwn(table.spec.properties, draft.property) ? draft.property : draft.property.trim();
    const isAsSeen = jsonEquals(getOwn(seen.spec.properties, property), getOwn(table.spec.properties, property));
    act(setProperty(property, valueOf(text)), {
      version: (isAsSeen ? table : seen).updateTime,
      onDone: () => setDraft(NO_DRAFT),
    });
  }

  return (
    <section className="stack tight" aria-label="Properties">
      <h2 className="section-title">Properties</h2>
      <div className="panel">
        <table className="editable">
          <TableHead headings={['Property', 'Value', 'Actions']} />
          <tbody onClick={ignoreSecondClick}>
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
                      onClick={() => update({ property, text: textOf(value), seen: table })}
                    />
                    <IconButton
                      icon={Trash2}
                      label={`Remove ${property}`}
                      blocker={blocker}
                      onClick={() => act(setProperty(property, null))}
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
            submit();
          }}
        >
          <input
            aria-label="Property name"
            placeholder="Property"
            list="druid-properties"
            pattern=".*\S.*"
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
