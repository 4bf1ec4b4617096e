import { ChevronLeft, ChevronRight, Clock } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { useAddress, useAsOf } from '../address.js';
import { isAtOrBefore, isSequence, useHistory } from '../api/log.js';
import { IconButton } from '../ui/controls.js';
import { formatTime } from '../ui/time.js';
import { momentsOf } from './moments.js';

const PRESENT = { asOf: undefined, time: undefined };

export function useTimeControlIsOpen(): boolean {
  const address = useAddress();
  return address.get('asOf') !== undefined || address.get('time') !== undefined;
}

export function TimeButton(): ReactNode {
  const address = useAddress();
  const isOpen = useTimeControlIsOpen();
  return (
    <button className="button" aria-pressed={isOpen} onClick={() => address.replace(isOpen ? PRESENT : { time: true })}>
      <Clock size={14} />
      <span className="label">Time travel</span>
    </button>
  );
}

/** Steps through the moments at which the entity changed, or goes to any time, since its lineage changes without it. */
export function TimeControl({ urn }: { urn: string }): ReactNode {
  const address = useAddress();
  const asOf = useAsOf();
  const history = useHistory(urn);
  const moments = momentsOf(history.data ?? []).reverse();
  // One step for each moment, and a last one for the present.
  const step = asOf ? moments.findLastIndex((moment) => isAtOrBefore(moment, asOf)) : moments.length;
  const time =
    asOf && (isSequence(asOf) ? moments.find(({ sequence }) => String(sequence) === asOf)?.time : Date.parse(asOf));
  const label = !asOf ? 'Now' : `As of ${time ? formatTime(time) : `change ${asOf}`}`;

  const loadEarlier = asOf && step <= 0 && !history.isFetching && !history.error ? history.loadMore : undefined;
  useEffect(() => loadEarlier?.(), [loadEarlier]);

  function go(to: number): void {
    address.replace({ asOf: moments[to]?.sequence, time: true });
  }

  return (
    <section className={asOf ? 'time-control past' : 'time-control'} aria-label="Time control">
      <Clock size={16} />
      <strong role="status">{label}</strong>
      <IconButton
        icon={ChevronLeft}
        label="Earlier change"
        blocker={step <= 0 ? 'This is the first' : undefined}
        onClick={() => go(step - 1)}
      />
      <input
        className="grow"
        type="range"
        aria-label="Moment"
        aria-valuetext={label}
        min={0}
        max={moments.length}
        value={Math.max(step, 0)}
        onChange={({ target }) => go(target.valueAsNumber)}
      />
      <IconButton
        icon={ChevronRight}
        label="Later change"
        blocker={asOf ? undefined : 'This is the present'}
        onClick={() => go(step + 1)}
      />
      <input
        type="datetime-local"
        aria-label="Go to a time"
        max="9999-12-31T23:59"
        onChange={({ target }) => target.value && address.replace({ asOf: new Date(target.value).toISOString() })}
      />
      <button className="button" onClick={() => address.replace(PRESENT)}>
        {asOf ? 'Back to now' : 'Close'}
      </button>
    </section>
  );
}
