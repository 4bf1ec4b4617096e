import type { ReactNode } from 'react';
import { columnName } from '#base/columns';
import type { Long } from '../api/timeseries.js';
import { formatCount, rounded } from './figures.js';

export interface FieldProfile {
  readonly fieldPath: string;
  readonly uniqueCount?: Long;
  readonly nullCount?: Long;
  readonly min?: string;
  readonly max?: string;
  readonly mean?: string;
  readonly median?: string;
  readonly sampleValues?: readonly string[];
}

const SAMPLES_SHOWN = 3;
const countIn = (count: Long | undefined): string | undefined => (count === undefined ? undefined : formatCount(count));

const FIGURES: readonly { heading: string; isText?: true; of: (field: FieldProfile) => ReactNode }[] = [
  { heading: 'Distinct', of: ({ uniqueCount }) => countIn(uniqueCount) },
  { heading: 'Nulls', of: ({ nullCount }) => countIn(nullCount) },
  { heading: 'Min', of: ({ min }) => min },
  { heading: 'Median', of: ({ median }) => rounded(median) },
  { heading: 'Mean', of: ({ mean }) => rounded(mean) },
  { heading: 'Max', of: ({ max }) => max },
  {
    heading: 'Sample values',
    isText: true,
    of: ({ sampleValues }) => (sampleValues?.length ? <Samples values={sampleValues} /> : undefined),
  },
];

/** Only the figures that some column has. */
export function ColumnFigures({ label, fields }: { label: string; fields: readonly FieldProfile[] }): ReactNode {
  const figures = FIGURES.filter(({ of }) => fields.some((field) => of(field) !== undefined));
  return (
    // A keyboard must be able to scroll it.
    <div className="panel figures-panel" role="group" aria-label={label} tabIndex={0}>
      <table className="figures">
        <thead>
          <tr>
            <th>Column</th>
            {figures.map(({ heading, isText }) => (
              <th key={heading} className={isText && 'text'}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {fields.map((field, at) => (
            <tr key={at}>
              <td className="strong">{columnName(field.fieldPath)}</td>
              {figures.map(({ heading, isText, of }) => (
                <td key={heading} className={isText && 'text'}>
                  {of(field) ?? <span className="muted">–</span>}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Samples({ values }: { values: readonly string[] }): ReactNode {
  const [first, rest] = [values.slice(0, SAMPLES_SHOWN).join(', '), values.slice(SAMPLES_SHOWN)];
  if (rest.length === 0) return first;
  return (
    <details>
      <summary>
        {first} <span className="muted nowrap">+{rest.length}</span>
      </summary>
      {rest.join(', ')}
    </details>
  );
}
