import { ArrowDown, ArrowUp, Eye, EyeOff, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { IconButton } from '../ui/controls.js';
import { counted } from '../ui/names.js';
import { TableHead } from '../ui/table-head.js';
import type { TableMetadata } from '#core/tables';
import { ignoreSecondClick } from '../editing/second-click.js';
import { columnNamed, declareColumn, dropColumn, isSameColumn, type EditorProps } from './actions.js';

const DATA_TYPES = [
  'VARCHAR',
  'BIGINT',
  'FLOAT',
  'DOUBLE',
  'TIMESTAMP',
  'VARCHAR ARRAY',
  'BIGINT ARRAY',
  'DOUBLE ARRAY',
  'COMPLEX<json>',
];
const PAGE_SIZE = 100;

export function ColumnsEditor(props: EditorProps): ReactNode {
  const [maxShown, setMaxShown] = useState(PAGE_SIZE);
  const { columns, properties } = props.table.spec;
  const hidden = Array.isArray(properties.hiddenColumns)
    ? properties.hiddenColumns.filter((name) => typeof name === 'string')
    : [];
  const [hiddenNames, declared] = [new Set(hidden), new Set(columns.map(({ name }) => name))];
  const undeclared = [...hiddenNames].filter((name) => !declared.has(name));
  const rows = [...columns, ...undeclared.map((name) => ({ name, dataType: 'not declared' }))];
  return (
    <section className="stack tight" aria-label="Columns">
      <h2 className="section-title">{counted(columns.length, 'column')}</h2>
      <div className="panel">
        <table className="editable">
          <TableHead headings={['Column', 'Type', 'Actions']} />
          <tbody onClick={ignoreSecondClick}>
            {rows.slice(0, maxShown).map(({ name, dataType }, at) => (
              <tr key={name}>
                <td>
                  <span className={hiddenNames.has(name) ? 'muted' : 'strong'}>{name}</span>{' '}
                  {hiddenNames.has(name) && <span className="badge">Hidden</span>}
                </td>
                <td className="mono muted">{dataType}</td>
                <td>
                  <Actions {...props} name={name} at={at} isHidden={hiddenNames.has(name)} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
        {rows.length > maxShown && (
          <button className="link padded" onClick={() => setMaxShown(maxShown + 4 * PAGE_SIZE)}>
            Show more
          </button>
        )}
        <NewColumn {...props} />
      </div>
    </section>
  );
}

function Actions({
  table,
  blocker,
  act,
  name,
  at,
  isHidden,
}: EditorProps & { name: string; at: number; isHidden: boolean }): ReactNode {
  const [confirming, setConfirming] = useState(false);
  const { columns, type } = table.spec;
  const undeclared = at < columns.length ? undefined : 'It is not declared';
  const unhideable = type !== 'datasource' || name === '__time' ? 'It cannot be hidden' : undefined;
  const change = (verb: 'hide' | 'unhide'): void =>
    act({ summary: `${verb} ${name}`, plan: () => ({ edit: { type: `${verb}Columns`, columns: [name] } }) });
  const drop = (): void => {
    setConfirming(false);
    act(dropColumn(name));
  };
  const mover = (way: 'up' | 'down', where: 'BEFORE' | 'AFTER', anchor: string | undefined): ReactNode => (
    <IconButton
      icon={way === 'up' ? ArrowUp : ArrowDown}
      label={`Move ${name} ${way}`}
      blocker={blocker ?? undeclared ?? (anchor === undefined ? 'It is at the end' : undefined)}
      onClick={() =>
        anchor !== undefined &&
        act({
          summary: `move ${name} ${where.toLowerCase()} ${anchor}`,
          plan: () => ({ edit: { type: 'moveColumn', column: name, where, anchor } }),
        })
      }
    />
  );
  if (confirming)
    return (
      <div className="row actions">
        <button className="button small" autoFocus onClick={() => setConfirming(false)}>
          Keep
        </button>
        <button className="button small destructive" onClick={drop}>
          Drop column
        </button>
      </div>
    );
  return (
    <div className="row actions">
      {mover('up', 'BEFORE', columns[at - 1]?.name)}
      {mover('down', 'AFTER', columns[at + 1]?.name)}
      <IconButton
        icon={isHidden ? Eye : EyeOff}
        label={`${isHidden ? 'Unhide' : 'Hide'} ${name}`}
        blocker={blocker ?? unhideable}
        onClick={() => change(isHidden ? 'unhide' : 'hide')}
      />
      <IconButton
        icon={Trash2}
        label={`Drop ${name}`}
        blocker={blocker ?? undeclared}
        onClick={() => setConfirming(true)}
      />
    </div>
  );
}

function NewColumn({ table, blocker, act }: EditorProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [dataType, setDataType] = useState('VARCHAR');
  // The table as it was when the name was typed. The page may refresh before the user submits.
  const [seen, setSeen] = useState<TableMetadata>(table);
  const name = columnNamed(seen.spec, typed) ? typed : typed.trim();
  const meant = columnNamed(seen.spec, name);
  const isAsSeen = isSameColumn(meant, columnNamed(table.spec, name));
  return (
    <form
      className="row form-row"
      onSubmit={(event) => {
        event.preventDefault();
        act(declareColumn(name, dataType, meant), {
          version: (isAsSeen ? table : seen).updateTime,
          onDone: () => setTyped(''),
        });
      }}
    >
      <input
        className="grow"
        aria-label="Column name"
        placeholder="New column"
        pattern=".*\S.*"
        required
        disabled={Boolean(blocker)}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          setSeen(table);
        }}
      />
      <input
        aria-label="Column type"
        list="druid-types"
        required
        disabled={Boolean(blocker)}
        value={dataType}
        onChange={({ target }) => setDataType(target.value)}
      />
      <datalist id="druid-types">
        {DATA_TYPES.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
      <button className="button" disabled={Boolean(blocker)} title={blocker}>
        {meant ? 'Change type' : 'Add column'}
      </button>
    </form>
  );
}
