import { partsOf } from '#base/urn';
import type { EntitySummary, SearchHit } from '#core/api';
import { UNASKED_TYPES } from '#core/ask';
import { fold, labelOf } from '#core/indexing';
import { row } from './reply.js';
import { Refusal, type Context } from './tool.js';

const MAX_CANDIDATES = 20;
const SQL_QUOTES = /["`]/g;

/** The URN that a tool was given, or that of the one asset with this name. Otherwise it refuses, with the assets that may be meant. */
export async function resolveAsset(context: Context, given: string): Promise<string> {
  const { catalog, search, questions, principal } = context;
  if (given.startsWith('urn:')) return (await catalog.locateFor(principal, 'READ', given)).urn;
  const query = { text: given.replace(SQL_QUOTES, ''), merge: true, limit: MAX_CANDIDATES + 1 };
  const isNamed = (hit: SearchHit): boolean => isCalled(hit, given) || isCalled(hit, query.text);
  const { results } = await search.search(query, principal);
  // People ask what became of a table that is gone.
  const hits = results.some(isNamed)
    ? results
    : (await search.search({ ...query, includeSoftDeleted: true }, principal)).results;
  const named = hits.filter(isNamed);
  const assets = named.filter(({ entityType }) => !UNASKED_TYPES.includes(entityType));
  const [only, ...others] = assets.length > 0 ? assets : named;
  if (only && others.length === 0) return only.urn;
  if (only) {
    throw new Refusal({
      summary: 'Several assets have this name. Call again with the URN of the one that you mean.',
      lines: [only, ...others].slice(0, MAX_CANDIDATES).map(assetLine),
      notes: others.length >= MAX_CANDIDATES ? ['There are more: qualify the name, as in `schema.table`.'] : [],
    });
  }
  const near = results.length > 0 ? results : (await questions.ask({ text: given, limit: 5 }, principal)).results;
  throw new Refusal({
    summary: `No asset that you may read has this name. ${near.length > 0 ? 'If you mean one of these, call again with its URN.' : 'Try find_assets with other words.'}`,
    lines: near.slice(0, 5).map(assetLine),
  });
}

function isCalled({ name, urn, names = [urn] }: SearchHit, given: string): boolean {
  const wanted = fold(given);
  return [name, ...names.map(labelOf)].map(fold).some((own) => own === wanted || own.endsWith(`.${wanted}`));
}

export function assetLine({ name, entityType, platforms = [], urn }: EntitySummary): string {
  const where = platforms.map((platform) => partsOf(platform)[0] ?? platform).join(' + ');
  return row(name, where ? `${entityType} on ${where}` : entityType, urn);
}

/** What each of these URNs is called. One that is unknown goes by the end of its URN. */
export async function namer({ search, principal }: Context, urns: readonly string[]): Promise<(urn: string) => string> {
  const known = await search.summaries([...new Set(urns)], principal);
  const names = new Map(known.map(({ urn, name }) => [urn, name]));
  return (urn) => names.get(urn) ?? labelOf(urn);
}
