import type { Database } from 'better-sqlite3';
import { Failure, quote } from '#base/errors';
import { groupBy } from '#base/multimap';
import { entityTypeOf } from '#base/urn';
import type { ReadScope } from '#core/access';
import type { TwinDecision, TwinsPage } from '#core/api';
import type { TwinPlan, TwinsQuery } from '#core/catalog';
import { plainSpelling } from '#core/indexing';
import { checkInterrupt, interruptible } from '../interrupt.js';
import { statement } from '../statements.js';
import { assetFinder, linksOfAsset, nodeOf, standingOf, type Name } from './asset-names.js';
import { decodeCursor, pageOf } from './scroll-cursor.js';
import { holds, viewOf, visible, type View } from './visibility.js';

interface Twin extends Name {
  readonly stored: boolean;
}

const mentionedIn = (table: string, end: string, condition = 'TRUE'): string => `EXISTS (
  SELECT 1 FROM ${table} m JOIN nodes o ON o.id = m.owner WHERE m.${end} = n.id AND ${condition} AND ${holds('m')} AND ${visible('o')})`;

/** A node outlives the edges that it was made for, and may have been made for one that the caller cannot read. */
const IS_KNOWN = `SELECT 1 FROM nodes n WHERE n.id = @node AND ${visible('n')} AND (
  @stored OR ${mentionedIn('edges', 'target')} OR ${mentionedIn('name_links', 'other', "m.kind != 'target'")})`;

const SPLIT_FROM = `
  SELECT other FROM name_links l WHERE owner = @node AND kind = 'split' AND ${holds('l')}
  UNION SELECT owner FROM name_links l WHERE other = @node AND kind = 'split' AND ${holds('l')}`;

/** Reads the URN of every dataset, and little else. */
export function listTwins(db: Database, { limit, cursor }: TwinsQuery, scope: ReadScope): TwinsPage {
  const view = viewOf(db, scope);
  const keyOf = ([a, b]: readonly [Twin, Twin]): string[] => [plainSpelling(a.urn), a.urn, b.urn];
  const after = cursor === undefined ? ['', '', ''] : decodeCursor(cursor, 3);
  const found: (readonly [Twin, Twin])[] = [];
  for (const pair of undecidedPairs(db, view, after[0] ?? '')) {
    if (keyOf(pair).join('\0') > after.join('\0') && found.push(pair) > limit) break;
  }
  const { rows, ...next } = pageOf(found, limit, keyOf);
  const shown = ({ urn, stored }: Twin): { urn: string; stored: boolean } => ({ urn, stored });
  return { twins: rows.map(([a, b]) => ({ names: [shown(a), shown(b)] })), ...next };
}

export function planTwins(db: Database, { decision, names }: TwinDecision, scope: ReadScope): TwinPlan {
  const view = viewOf(db, scope);
  const [first, second] = [requireTwin(db, names[0], view), requireTwin(db, names[1], view)];
  if (first.id === second.id) throw new Failure('invalid', 'names: the two are the same URN');
  if (!first.stored && !second.stored)
    throw new Failure(
      'invalid',
      'names: only lineage mentions these two, so there is no entity to keep the decision. Ingest one first',
    );
  const others = [first, ...(decision === 'split' ? linksTowards(db, second, first, view) : [])];
  return {
    pairs: others.map(({ urn }) => [urn, second.urn]),
    stored: [second, ...others].filter((name) => standingOf(db, name, view).stored).map(({ urn }) => urn),
  };
}

/** In the order of their plain spelling, from this one on. Of several spellings that are one asset, the first stands for it. */
function* undecidedPairs(db: Database, view: View, from: string): Generator<readonly [Twin, Twin]> {
  const datasets = statement<Name>(db, `SELECT id, urn FROM nodes WHERE type = 'dataset' AND ${interruptible('id')}`);
  const alike = [...groupBy(datasets.iterate(), ({ urn }) => plainSpelling(urn))]
    .filter(([spelling, names]) => names.length > 1 && spelling >= from)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  const namesOf = assetFinder(db, view);
  const splitFrom = ({ id }: Name): number[] =>
    statement<number>(db, SPLIT_FROM)
      .pluck()
      .all({ ...view, node: id });
  for (const [, names] of alike) {
    const known = names.sort((a, b) => (a.urn < b.urn ? -1 : 1)).flatMap((name) => twinOf(db, name, view) ?? []);
    const assets = [...groupBy(known, (name) => namesOf(name)[0].id).values()].flatMap((twins) => twins.slice(0, 1));
    for (const [at, a] of assets.entries()) {
      checkInterrupt();
      const split = new Set(namesOf(a).flatMap(splitFrom));
      for (const b of assets.slice(at + 1))
        if ((a.stored || b.stored) && !namesOf(b).some(({ id }) => split.has(id))) yield [a, b];
    }
  }
}

function twinOf(db: Database, name: Name, view: View): Twin | undefined {
  checkInterrupt();
  const { stored } = standingOf(db, name, view);
  return statement(db, IS_KNOWN).get({ ...view, node: name.id, stored: Number(stored) })
    ? { ...name, stored }
    : undefined;
}

function requireTwin(db: Database, urn: string, view: View): Twin {
  if (entityTypeOf(urn) !== 'dataset') throw new Failure('invalid', `names: ${quote(urn)} is not the URN of a dataset`);
  const node = nodeOf(db, urn);
  const twin = node && twinOf(db, node, view);
  if (!twin) throw new Failure('notFound', `${urn} is not in the catalog, or is deleted`);
  return twin;
}

/** The names other than `goal` that `name` is linked to, and by which it would still reach `goal`. */
function linksTowards(db: Database, name: Name, goal: Name, view: View): Name[] {
  const links = new Map([...linksOfAsset(db, goal, view)].map(([{ id }, others]) => [id, others]));
  const reached = new Map([[goal.id, goal]]);
  for (const id of reached.keys())
    for (const other of links.get(id) ?? []) if (other.id !== name.id) reached.set(other.id, other);
  const linked = new Set(links.get(name.id)?.map(({ id }) => id));
  return [...reached.values()].filter(({ id }) => id !== goal.id && linked.has(id));
}
