import type { ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import type { SheetChange, SheetRemark, SheetReport } from '#core/api';
import type { OnConflict } from '../api/sheets.js';
import { Segments } from '../ui/controls.js';
import { counted, words } from '../ui/names.js';

const CHOICES = [
  ['keep', "Keep the catalog's"],
  ['overwrite', "Take the file's"],
] as const;

interface RemarksProps {
  readonly noun: 'problem' | 'warning';
  readonly remarks: readonly SheetRemark[];
  readonly count: number;
}

export function Remarks({ noun, remarks, count }: RemarksProps): ReactNode {
  if (count === 0) return null;
  return (
    <section className={`conflict stack tighter sheet-${noun}s`}>
      <h3>{counted(count, noun)}</h3>
      {remarks.map(({ row, heading, message }, at) => (
        <p key={at}>
          <span className="strong">
            Row {row}
            {heading && `, column “${heading}”`}:
          </span>{' '}
          {message}
        </p>
      ))}
      <Rest shown={remarks.length} count={count} />
    </section>
  );
}

interface ConflictsProps {
  readonly report: SheetReport;
  readonly choice: OnConflict;
  readonly onChoose: (choice: OnConflict) => void;
}

export function Conflicts({ report: { conflicts, counts }, choice, onChoose }: ConflictsProps): ReactNode {
  if (counts.conflicts === 0) return null;
  return (
    <section className="conflict stack tight">
      <h3>{counted(counts.conflicts, 'description')} changed in the catalog too, since the export</h3>
      <div>
        <Segments<OnConflict> label="Whose descriptions stand" options={CHOICES} value={choice} onChange={onChoose} />
      </div>
      {conflicts.map((change) => (
        <div key={change.row} className="stack tighter">
          <Subject change={change} />
          <p className="pre-line">Catalog: {change.removed[0] ?? <em>none</em>}</p>
          <p className="pre-line">File: {change.added[0] ?? <em>none</em>}</p>
        </div>
      ))}
      <Rest shown={conflicts.length} count={counts.conflicts} />
    </section>
  );
}

export function SheetChanges({ changes, count }: { changes: readonly SheetChange[]; count: number }): ReactNode {
  if (count === 0) return null;
  return (
    <>
      {changes.length < count && (
        <p className="notice warning">
          This preview shows {changes.length.toLocaleString()} of the {counted(count, 'change')}. The import makes them
          all.
        </p>
      )}
      <div className="panel list">
        {[...groupBy(changes, ({ row }) => row)].map(([row, ofRow]) => (
          <article key={row} className="padded stack tighter">
            {ofRow[0] && <Subject change={ofRow[0]} />}
            {ofRow.map(({ field, removed, added }) => (
              <div key={field} className="sheet-cell">
                <span className="muted">{words(field)}</span>
                <div className="before-after">
                  {removed.length > 0 && <del>− {removed.join('; ')}</del>}
                  {added.length > 0 && <ins>+ {added.join('; ')}</ins>}
                </div>
              </div>
            ))}
          </article>
        ))}
      </div>
    </>
  );
}

function Subject({ change: { row, name, column, urn } }: { change: SheetChange }): ReactNode {
  return (
    <p title={urn}>
      <span className="muted">Row {row}</span> <span className="strong">{name}</span>{' '}
      {column !== undefined && <code>{column}</code>}
    </p>
  );
}

function Rest({ shown, count }: { shown: number; count: number }): ReactNode {
  return shown < count && <p>And {(count - shown).toLocaleString()} more, which are not shown.</p>;
}
