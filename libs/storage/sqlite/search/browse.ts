import type { BrowseGroup, BrowsePage } from '#core/api';
import type { BrowseQuery, Criterion } from '#core/catalog';
import { ENTITY_NAME, fold, PLACE, PLATFORM } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { countValues } from './facets.js';
import { planFilter } from './filter-plan.js';
import { valueKey } from './keys.js';
import { allOf } from './match.js';
import { decodeCursor, encodeCursor, readPage } from './paging.js';
import { select } from './selection.js';
import { urnIn, type Hits, type Session } from './session.js';
import { sql } from './sql.js';
import { fieldsByUrn, namesByUrn, summaryOf } from './summaries.js';

export function browse(session: Session, query: BrowseQuery): BrowsePage {
  const { hits } = select(session, query);
  const [platform, ...path] = query.path;
  if (platform === undefined)
    return { groups: groupsOf(session, countsOf(session, hits, PLATFORM)), entities: [], total: 0 };

  const onPlatform = { ...hits, match: allOf([hits.match, valueKey(PLATFORM, platform)]) };
  const counts = countsOf(session, onPlatform, PLACE);
  const below = new Map<string, number>();
  const here: string[] = [];
  for (const [place, steps] of fullPaths(session, [...counts.keys()])) {
    if (!path.every((step, at) => steps[at] === step)) continue;
    const next = steps[path.length];
    if (next === undefined) here.push(place);
    else below.set(next, (below.get(next) ?? 0) + (counts.get(place) ?? 0));
  }

  const criterion: Criterion = { field: PLACE, condition: 'EQUAL', values: here, negated: false };
  const atPlace = planFilter(session, [[criterion]]);
  const entities = {
    match: allOf([onPlatform.match, atPlace.match]),
    conditions: [...hits.conditions, ...atPlace.conditions, sql`NOT ${urnIn([...below.keys()])}`],
  };
  const page = { sort: [{ field: ENTITY_NAME, descending: false }], limit: query.limit };
  const { rows, next } = readPage(session, entities, sql`0`, page, decodeCursor(query.cursor)?.after);
  return {
    groups: groupsOf(session, below),
    entities: rows.map(({ fields }) => summaryOf(fields)),
    total: session.count(entities),
    ...(next && { cursor: encodeCursor({ after: next }) }),
  };
}

function countsOf(session: Session, hits: Hits, name: string): Map<string, number> {
  return countValues(session, hits, [{ name }]).counts.get(name) ?? new Map<string, number>();
}

function groupsOf(session: Session, counts: ReadonlyMap<string, number>): BrowseGroup[] {
  const names = namesByUrn(session, [...counts.keys()]);
  return [...counts]
    .map(([id, count]) => ({ id, name: names.get(id) ?? id, count }))
    .sort((a, b) => (`${fold(a.name)}\0${a.id}` < `${fold(b.name)}\0${b.id}` ? -1 : 1));
}

/** A place that starts at a container continues upwards from that container's own place. A cycle ends the climb. */
function fullPaths(session: Session, places: readonly string[]): Map<string, readonly string[]> {
  const stepsOf = (place = '[]'): string[] => JSON.parse(place) as string[];
  const above = new Map<string, string[]>();
  const unknownRoots = (paths: string[][]): string[] =>
    [...new Set(paths.flatMap((steps) => steps.slice(0, 1)))].filter((root) => !above.has(root));
  for (let roots = unknownRoots(places.map(stepsOf)); roots.length > 0;) {
    const known = fieldsByUrn(session, roots);
    for (const root of roots) above.set(root, stepsOf(known.get(root)?.get(PLACE)?.[0]));
    roots = unknownRoots(roots.map((root) => above.get(root) ?? []));
  }
  const complete = (steps: string[]): string[] => {
    checkInterrupt();
    const [pieces, seen] = [[steps], new Set(steps)];
    for (let top = steps; ;) {
      top = above.get(top[0] ?? '') ?? [];
      if (top.length === 0 || top.some((step) => seen.has(step))) return pieces.reverse().flat();
      pieces.push(top);
      for (const step of top) seen.add(step);
    }
  };
  return new Map(places.map((place) => [place, complete(stepsOf(place))]));
}
