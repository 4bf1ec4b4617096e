import { Failure } from '#base/errors';
import type { RemoteCatalog, Series, Stored } from './remote-catalog.js';

/** An ingestion checkpoint can take megabytes. */
const PAGE_SIZE = 100;
/** DataHub answers a higher limit with 5,000 points, and does not say so. */
const MAX_POINTS = 10_000;

export interface Instant {
  readonly time: number;
  readonly points: readonly Stored[];
}

/**
 * All points of one entity's aspect by their time, newest first. The only cursor is a time, so a page's last millisecond
 * may be cut, and is left to the next page.
 */
export async function* walkPoints(catalog: Pick<RemoteCatalog, 'points'>, series: Series): AsyncGenerator<Instant> {
  for (let end: number | undefined; ;) {
    const page = await catalog.points(series, { end }, PAGE_SIZE);
    const instants = instantsIn(page);
    const cut = page.length < PAGE_SIZE ? undefined : instants.pop();
    yield* instants;
    if (!cut) return;
    end = cut.time;
    if (instants.length > 0) continue;

    const points = await catalog.points(series, { start: end, end }, MAX_POINTS);
    if (points.length >= MAX_POINTS)
      throw new Failure('invalid', `${MAX_POINTS} or more points have the time ${end}, which is more than can be read`);
    yield { time: end--, points };
  }
}

function instantsIn(page: readonly Stored[]): Instant[] {
  const instants: { time: number; points: Stored[] }[] = [];
  for (const point of page) {
    const time = Number(point.value.timestampMillis);
    const last = instants.at(-1);
    if (last?.time === time) last.points.push(point);
    else instants.push({ time, points: [point] });
  }
  return instants;
}
