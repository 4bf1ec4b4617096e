import { ChevronLeft, ChevronRight, Clock, TriangleAlert } from 'lucide-react';
import { useEffect, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { RunExtent } from '#core/api';
import { useAddress, useAsOf } from '../address.js';
import { isSequence, useHistory, useMoment } from '../api/log.js';
import { IconButton } from '../ui/controls.js';
import { Failed } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { momentsOf, viewpointsOf } from './moments.js';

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
  const moment = useMoment(asOf);
  const moments = momentsOf(history.data ?? []);
  const ends = moments.flatMap((each, at) => viewpointsOf(each, moments[at - 1]).after ?? []);
  const stops = [...new Set(ends)].sort((a, b) => a - b);
  const sequence = asOf && isSequence(asOf) ? Number(asOf) : (moment.data?.sequence ?? Infinity);
  // One step for each stop, and a last one for the present.
  const step = asOf ? stops.findLastIndex((stop) => stop <= sequence) : stops.length;
  const earlier = stops.findLastIndex((stop) => stop < sequence);
  const time = asOf && (isSequence(asOf) ? moment.data?.time : Date.parse(asOf));
  const label = !asOf ? 'Now' : `As of ${time ? formatTime(time) : `change ${asOf}`}`;

  const isIdle = !history.isFetching && !history.error && !history.moreError;
  const loadEarlier = earlier < 0 && isIdle ? history.loadMore : undefined;
  useEffect(() => loadEarlier?.(), [loadEarlier]);

  function go(to: number): void {
    address.replace({ asOf: stops[to], time: true });
  }

  return (
    <>
      <section className={asOf ? 'time-control past' : 'time-control'} aria-label="Time control">
        <Clock size={16} />
        <strong role="status">{label}</strong>
        <IconButton
          icon={ChevronLeft}
          label="Earlier change"
          blocker={earlier < 0 ? 'This is the first' : undefined}
          onClick={() => go(earlier)}
        />
        <input
          className="grow"
          type="range"
          aria-label="Moment"
          aria-valuetext={label}
          min={0}
          max={stops.length}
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
      {history.error && <Failed error={history.error} retry={history.refetch} />}
      {history.moreError && <Failed error={history.moreError} retry={history.loadMore} />}
      {moment.data?.runs.map((run) => (
        <RunUnderWay key={run.runId} run={run} />
      ))}
    </>
  );
}

function RunUnderWay({ run: { runId, before, after } }: { run: RunExtent }): ReactNode {
  const address = useAddress();
  return (
    <p className="notice warning">
      <TriangleAlert size={16} />
      <span className="grow">The run {runId} was under way, so this may show only a part of what it wrote.</span>
      {before !== undefined && (
        <Link className="link nowrap" to={address.linkWith({ asOf: before })}>
          Go to its start
        </Link>
      )}
      <Link className="link nowrap" to={address.linkWith({ asOf: after })}>
        Go to its end
      </Link>
    </p>
  );
}
