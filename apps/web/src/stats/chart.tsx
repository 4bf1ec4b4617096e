import { useState, type ReactNode } from 'react';
import { formatDay } from '../ui/time.js';

export interface Sample {
  readonly time: number;
  readonly value: number;
}

interface ChartProps {
  readonly title: string;
  readonly kind: 'line' | 'bars';
  /** Oldest first. */
  readonly samples: readonly Sample[];
  readonly format?: (value: number) => string;
}

const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 4 });
const share = (value: number, low: number, high: number): number => (high === low ? 0.5 : (value - low) / (high - low));

/** One measure over time. The heading shows the latest sample, or the one under the pointer. */
export function Chart({ title, kind, samples, format }: ChartProps): ReactNode {
  const [pointed, setPointed] = useState<Sample>();
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last) return null;
  const values = samples.map(({ value }) => value);
  const low = kind === 'bars' ? 0 : values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value), kind === 'bars' ? 1 : 0);
  const slot = Math.min(100 / samples.length, 12);
  const x = ({ time }: Sample): number => slot / 2 + (100 - slot) * share(time, first.time, last.time);
  const y = ({ value }: Sample): number => 100 - 100 * share(value, low, high);
  const line = samples.map((sample) => `${x(sample)},${y(sample)}`).join(' ');
  const shown = pointed ?? last;
  const tick = format ?? ((value: number) => compact.format(value));
  return (
    <figure className="panel chart">
      <figcaption>
        <span className="muted">{title}</span>
        <strong>{format?.(shown.value) ?? shown.value.toLocaleString()}</strong>
        <span className="muted small">{formatDay(shown.time)}</span>
      </figcaption>
      {samples.length > 1 && (
        <div className="plot">
          <div className="axis y">
            <span>{tick(high)}</span>
            <span>{tick(low)}</span>
          </div>
          <svg
            viewBox="0 0 100 100"
            preserveAspectRatio="none"
            role="img"
            aria-label={`${title} from ${tick(first.value)} to ${tick(last.value)}`}
            onPointerLeave={() => setPointed(undefined)}
          >
            <path className="grid" d="M0 0H100M0 50H100M0 100H100" />
            {kind === 'line' && <polygon className="area" points={`${x(first)},100 ${line} ${x(last)},100`} />}
            {kind === 'line' && <polyline className="line" points={line} />}
            {samples.map((sample, at) => (
              <g
                key={at}
                className={sample === pointed ? 'pointed' : undefined}
                onPointerEnter={() => setPointed(sample)}
              >
                <rect className="slot" x={x(sample) - slot / 2} width={slot} y={0} height={100} />
                {kind === 'bars' && (
                  <rect
                    className="bar"
                    x={x(sample) - slot * 0.35}
                    width={slot * 0.7}
                    y={y(sample)}
                    height={Math.max(100 - y(sample), 0)}
                  />
                )}
              </g>
            ))}
          </svg>
          <div className="axis x">
            <span>{formatDay(first.time)}</span>
            <span>{formatDay(last.time)}</span>
          </div>
        </div>
      )}
    </figure>
  );
}
