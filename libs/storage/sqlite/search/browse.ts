import { decodeUrnPart } from '#base/urn';
import type { BrowseGroup, BrowsePage } from '#core/api';
import type { BrowseQuery, Criterion } from '#core/catalog';
import { ENTITY_NAME, fold, PLACE, PLATFORM, UNLISTED_TYPES } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { countValues } from './facets.js';
import { planFilter } from './filter-plan.js';
import { valueKey } from './keys.js';
import { allOf, without } from './match.js';
import { decodeCursor, encodeCursor, readPage } from './paging.js';
import { fullPaths, shownPlaces } from './places.js';
import { ofTypes } from './references.js';
import { select } from './selection.js';
import { FIELDS, IS_ASSET, urnIn, type Hits, type Session } from './session.js';
import { fieldPath, sql } from './sql.js';
import { namesByUrn, summaryOf } from './summaries.js';

const PLACES = sql`${FIELDS} -> ${fieldPath(PLACE)}`;

/** Where some of the hits are. */
interface Place {
  readonly value: string;
  readonly path: readonly string[];
  count: number;
}

export function browse(session: Session, query: BrowseQuery): BrowsePage {
  const hits = listedHits(session, query);
  const { places, folders } = placesOf(session, hits);
  const below = new Map<string, number>();
  const here: string[] = [];
  for (const { value, path, count } of places) {
    if (!query.path.every((step, at) => path[at] === step)) continue;
    const next = path[query.path.length];
    if (next === undefined) here.push(value);
    else if (next !== '') below.set(next, (below.get(next) ?? 0) + count);
  }
  const groups = groupsOf(session, below);
  if (query.path.length === 0) return { groups, entities: [], total: 0 };

  const entities = atPlaces(session, { ...hits, conditions: [...hits.conditions, sql`NOT ${urnIn(folders)}`] }, here);
  const page = { sort: [{ field: ENTITY_NAME, descending: false }], limit: query.limit };
  const { rows, next } = readPage(session, entities, sql`0`, page, decodeCursor(query.cursor)?.after);
  return {
    groups,
    entities: rows.map(({ fields }) => summaryOf(fields, query.merge)),
    total: session.count(entities),
    ...(next && { cursor: encodeCursor({ after: next }) }),
  };
}

function listedHits(session: Session, query: BrowseQuery): Hits {
  const { hits } = select(session, query);
  const [platform] = query.path;
  const match = platform === undefined ? hits.match : allOf([hits.match, valueKey(PLATFORM, platform)]);
  return { ...hits, match: query.entityTypes?.length ? match : without(match, ofTypes(UNLISTED_TYPES)) };
}

/** `folders` are the hits that show as a group at their own place. They are neither listed nor counted. */
function placesOf(session: Session, hits: Hits): { places: Place[]; folders: string[] } {
  const counts = countValues(session, hits, [{ name: PLACE }]).counts.get(PLACE) ?? new Map<string, number>();
  const places = new Map<string, Place>();
  const holders = new Map<string, Set<string>>();
  for (const [value, path] of fullPaths(session, [...counts.keys()])) {
    checkInterrupt();
    places.set(value, { value, path, count: counts.get(value) ?? 0 });
    for (const [at, step] of path.entries())
      if (at > 0 && step.startsWith('urn:')) holders.set(step, (holders.get(step) ?? new Set()).add(endOf(path, at)));
  }
  const candidates = { ...hits, conditions: [...hits.conditions, urnIn([...holders.keys()])] };
  const folders: string[] = [];
  for (const [urn, values] of session.rows<[string, string]>(session.select(sql`d.urn, ${PLACES}`, candidates))) {
    const own = shownPlaces(JSON.parse(values) as string[]).flatMap((value) => places.get(value) ?? []);
    if (!own.some(({ path }) => holders.get(urn)?.has(endOf(path, path.length)))) continue;
    folders.push(urn);
    for (const place of own) place.count--;
  }
  return { places: [...places.values()], folders };
}

/** Tells the first steps of a path from those of others, in a length that does not grow with the depth. */
function endOf(path: readonly string[], length: number): string {
  return `${path[0]}\0${length}\0${path[length - 1]}`;
}

function atPlaces(session: Session, hits: Hits, places: readonly string[]): Hits {
  const criterion: Criterion = { field: PLACE, condition: 'EQUAL', values: places, negated: false };
  const { match, conditions } = planFilter(session, [[criterion]]);
  const wanted = new Set(places);
  const isShown = session.test(PLACES, (values) =>
    shownPlaces(JSON.parse(values) as string[]).some((place) => wanted.has(place)),
  );
  return {
    ...hits,
    match: allOf([hits.match, match]),
    conditions: [...hits.conditions, ...conditions, sql`(NOT ${IS_ASSET} OR ${isShown})`],
  };
}

function groupsOf(session: Session, counts: ReadonlyMap<string, number>): BrowseGroup[] {
  const names = namesByUrn(session, [...counts.keys()]);
  return [...counts]
    .map(([id, count]) => ({ id, name: names.get(id) ?? decodeUrnPart(id), count }))
    .sort((a, b) => (`${fold(a.name)}\0${a.id}` < `${fold(b.name)}\0${b.id}` ? -1 : 1));
}
