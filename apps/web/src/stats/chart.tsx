import { useState, type ReactNode } from 'react';
import { knownCount } from '#core/profile';
import type { Long } from '../api/timeseries.js';
import { utcDay } from './figures.js';

export interface Sample {
  readonly time: number;
  /** Below zero if the source did not know it. */
  readonly value: number;
}

export function samplesOf<Point extends { time: number }>(
  points: readonly Point[],
  valueOf: (point: Point) => Long | undefined,
): Sample[] {
  return points.flatMap((point) => {
    const value = valueOf(point);
    return value === undefined ? [] : { time: point.time, value: Number(value) };
  });
}

interface ChartProps {
  readonly title: string;
  readonly kind: 'line' | 'bars';
  /** Oldest first. */
  readonly samples: readonly Sample[];
  readonly format?: (value: number) => string;
  /** What a sample's figure is about: its scope and its date. */
  readonly about: (time: number) => string;
}

const compact = new Intl.NumberFormat(undefined, { notation: 'compact', maximumSignificantDigits: 4 });
const share = (value: number, low: number, high: number): number => (high === low ? 0.5 : (value - low) / (high - low));

/** One measure over time. The heading shows the latest sample, or the one under the pointer. */
export function Chart({ title, kind, samples, format, about }: ChartProps): ReactNode {
  const [pointed, setPointed] = useState<Sample>();
  const shown = pointed ?? samples.at(-1);
  if (!shown) return null;
  const value = knownCount(shown.value);
  return (
    <figure className="panel chart">
      <figcaption>
        <span className="muted">{title}</span>
        <strong>{value === undefined ? 'unknown' : (format?.(value) ?? value.toLocaleString())}</strong>
        <span className="muted small">{about(shown.time)}</span>
      </figcaption>
      <Plot
        {...{ title, kind, format, pointed, setPointed }}
        samples={samples.filter((sample) => knownCount(sample.value) !== undefined)}
      />
    </figure>
  );
}

interface PlotProps extends Omit<ChartProps, 'about'> {
  readonly pointed: Sample | undefined;
  readonly setPointed: (sample: Sample | undefined) => void;
}

function Plot({ title, kind, samples, format, pointed, setPointed }: PlotProps): ReactNode {
  const [first, last] = [samples[0], samples.at(-1)];
  if (!first || !last || first === last) return null;
  const values = samples.map(({ value }) => value);
  const low = kind === 'bars' ? 0 : values.reduce((least, value) => Math.min(least, value));
  const high = values.reduce((most, value) => Math.max(most, value), kind === 'bars' ? 1 : 0);
  const slot = Math.min(100 / samples.length, 12);
  const x = ({ time }: Sample): number => slot / 2 + (100 - slot) * share(time, first.time, last.time);
  const y = ({ value }: Sample): number => 100 - 100 * share(value, low, high);
  const line = samples.map((sample) => `${x(sample)},${y(sample)}`).join(' ');
  const tick = format ?? ((value: number) => compact.format(value));
  return (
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
          <g key={at} className={sample === pointed ? 'pointed' : undefined} onPointerEnter={() => setPointed(sample)}>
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
        <span>{utcDay(first.time)}</span>
        <span>{utcDay(last.time)}</span>
      </div>
    </div>
  );
}
