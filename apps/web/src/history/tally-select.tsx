import type { ReactNode } from 'react';
import { pluralOf } from '#base/plurals';
import type { Tally } from '#core/api';
import { useAddress } from '../address.js';

interface TallySelectProps {
  readonly label: string;
  /** The parameter of the page's URL that holds the choice. */
  readonly param: string;
  readonly tally: Tally | undefined;
  readonly nameOf?: (value: string) => string;
}

/** A filter whose choices say how many each has. */
export function TallySelect({ label, param, tally = [], nameOf = String }: TallySelectProps): ReactNode {
  const address = useAddress();
  const chosen = address.get(param);
  return (
    <select aria-label={label} value={chosen ?? ''} onChange={({ target }) => address.push({ [param]: target.value })}>
      <option value="">All {pluralOf(label.toLowerCase())}</option>
      {chosen && !tally.some(({ value }) => value === chosen) && <option value={chosen}>{nameOf(chosen)}</option>}
      {tally.map(({ value, count }) => (
        <option key={value} value={value}>
          {nameOf(value)} ({count.toLocaleString()})
        </option>
      ))}
    </select>
  );
}
