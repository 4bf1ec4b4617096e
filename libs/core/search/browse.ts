import { decodeUrnPart } from '#base/urn';
import type { BrowseGroup, BrowsePage } from '#core/api';
import type { BrowseQuery, Criterion } from '#core/catalog';
import { ENTITY_NAME, fold, PLACE, PLATFORM, UNLISTED_TYPES, URN } from '#core/indexing';
import { checkInterrupt } from './interrupt.js';
import { planFilter } from './filter-plan.js';
import { valueKey } from './keys.js';
import { allOf, without } from './match.js';
import { decodeCursor, encodeCursor, pageRequest } from './paging.js';
import { fullPaths, shownPlaces } from './places.js';
import { ofTypes } from './references.js';
import { select } from './selection.js';
import { complement, meeting, narrowed, urnIn, type Hits } from './hits.js';
import type { Session } from './session.js';
import { namesByUrn, summaryOf } from './summaries.js';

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

  const entities = atPlaces(session, narrowed(hits, complement(meeting(urnIn(folders)))), here);
  const page = { sort: [{ field: ENTITY_NAME, descending: false }], limit: query.limit };
  const request = pageRequest(session, page, undefined, decodeCursor(query.cursor)?.after);
  const { rows, next, total } = session.countedPage(entities, request, [], 0);
  return {
    groups,
    entities: rows.map(({ fields }) => summaryOf(fields, query.merge)),
    total,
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
  const counts = session.countValues(hits, [PLACE]).counts.get(PLACE) ?? new Map<string, number>();
  const places = new Map<string, Place>();
  const holders = new Map<string, Set<string>>();
  for (const [value, path] of fullPaths(session, [...counts.keys()])) {
    checkInterrupt();
    places.set(value, { value, path, count: counts.get(value) ?? 0 });
    for (const [at, step] of path.entries())
      if (at > 0 && step.startsWith('urn:')) holders.set(step, (holders.get(step) ?? new Set()).add(endOf(path, at)));
  }
  const candidates = narrowed(hits, meeting(urnIn([...holders.keys()])));
  const folders: string[] = [];
  for (const fields of session.documents(candidates, { only: [PLACE] })) {
    const [urn = ''] = fields.get(URN) ?? [];
    const own = shownPlaces(fields.get(PLACE) ?? []).flatMap((value) => places.get(value) ?? []);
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
  return narrowed(hits, planFilter(session, [[criterion]]), meeting({ kind: 'shownAt', places }));
}

function groupsOf(session: Session, counts: ReadonlyMap<string, number>): BrowseGroup[] {
  const names = namesByUrn(session, [...counts.keys()]);
  return [...counts]
    .map(([id, count]) => ({ id, name: names.get(id) ?? decodeUrnPart(id), count }))
    .sort((a, b) => (`${fold(a.name)}\0${a.id}` < `${fold(b.name)}\0${b.id}` ? -1 : 1));
}
