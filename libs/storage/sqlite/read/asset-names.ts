import type { Database } from 'better-sqlite3';
import type { ReadScope } from '#core/access';
import type { NamesQuery } from '#core/catalog';
import { primaryFirst, type LinkKind, type Standing } from '#core/indexing';
import { checkInterrupt } from '../interrupt.js';
import { statement } from '../statements.js';
import { sequenceOf } from './as-of.js';
import { holds, mayRead, NOW, viewOf, visible, type View } from './visibility.js';

/** One URN of an asset, with its row of `nodes`. */
export interface Name {
  readonly id: number;
  readonly urn: string;
}

/** A name that is linked to the one asked about. */
export interface LinkedName extends Name {
  /** Whether the one asked about says, by this link, that it is the primary name. */
  readonly claims: boolean;
}

/** A condition that is false for most nodes, and for none that has another name. */
export function mayBeLinked(node: string, at = '@at'): string {
  return `(EXISTS (SELECT 1 FROM name_links WHERE owner = ${node}.id AND until > ${at})
    OR EXISTS (SELECT 1 FROM name_links WHERE other = ${node}.id AND until > ${at}))`;
}

/**
 * What a lookup or two tell of a node's other names: null if it has none, their row of `current_names` if the view is of the
 * present, and otherwise an empty list, which leaves it to a walk of the links.
 */
export function namesHint(node: string): string {
  return `iif(@at = ${NOW} AND NOT @withRemoved,
    (SELECT names FROM current_names WHERE current_names.node = ${node}.id), iif(${mayBeLinked(node)}, '[]', NULL))`;
}

export type Names = readonly [Name, ...Name[]];

/** A query that reads a node anyway may add its `namesHint`, which saves a statement. */
export type HintedName = Name & { readonly hint?: string | null };

const hasAspect = (node: string, aspect: string, condition = 'TRUE'): string =>
  `EXISTS (SELECT 1 FROM aspects WHERE node = ${node} AND aspect = '${aspect}' AND ${condition})`;

const TARGET_HOLDS = `
  (${hasAspect('l.other', 'datasetKey', 'sequence <= @at')}
    OR EXISTS (SELECT 1 FROM removals WHERE node = l.other AND hard AND since > @at))
  AND NOT EXISTS (SELECT 1 FROM name_links b WHERE b.other = l.owner AND b.kind = 'builtBy' AND ${holds('b')})`;

const linksAlong = (near: string, far: string): string => `
  SELECT n.id, n.urn, l.kind, l.owner FROM name_links l JOIN nodes n ON n.id = l.${far}
  WHERE l.${near} = @node AND ${holds('l')} AND (l.kind != 'target' OR (${TARGET_HOLDS})) AND ${visible('n')}`;

const LINKS = `${linksAlong('owner', 'other')} UNION ALL ${linksAlong('other', 'owner')}`;
const HINT = `SELECT ${namesHint('n')} FROM (SELECT @node AS id) n`;
const IS_VISIBLE = `SELECT 1 FROM nodes n WHERE n.id = @node AND ${visible('n')}`;
const STANDING = `SELECT ${hasAspect('@node', 'datasetKey')} AS stored, ${hasAspect('@node', 'schemaMetadata')} AS hasSchema,
  EXISTS (SELECT 1 FROM removals r WHERE r.node = @node AND ${holds('r')}) AS removed`;

/** Gives the names of a node's asset, the primary one first. Names that the view does not show take no part, so such a node is alone. */
export function assetFinder(db: Database, view: View): (node: HintedName) => Names {
  const hintOf = statement<string | null>(db, HINT).pluck();
  const walked = new Map<number, Names>();
  return (node) => {
    const hint = node.hint === undefined ? hintOf.get({ ...view, node: node.id }) : node.hint;
    if (typeof hint !== 'string') return [node];
    const [first, ...others] = (JSON.parse(hint) as [number, string][]).map(([id, urn]) => ({ id, urn }));
    if (first && [first, ...others].every(({ urn }) => mayRead(db, view.scope, urn))) return [first, ...others];
    const known = walked.get(node.id);
    if (known) return known;
    const names = walkNames(db, node, view);
    for (const { id } of names) walked.set(id, names);
    return names;
  };
}

function walkNames(db: Database, node: Name, view: View): Names {
  const names = [...linksOfAsset(db, node, view)];
  if (names.length === 1) return [node];
  const standings = names.map(([name, links]) => ({
    ...name,
    ...standingOf(db, name, view),
    claims: links.some(({ claims }) => claims),
  }));
  return primaryFirst(standings).map(({ id, urn }) => ({ id, urn })) as [Name, ...Name[]];
}

/** Each name of a node's asset, with the names that it is linked to directly. */
export function linksOfAsset(db: Database, start: Name, view: View): Map<Name, LinkedName[]> {
  const links = new Map([[start, linkedNames(db, start.id, view)]]);
  const seen = new Set([start.id]);
  if (links.get(start)?.length && !statement(db, IS_VISIBLE).get({ ...view, node: start.id })) links.set(start, []);
  for (const others of links.values()) {
    checkInterrupt();
    for (const { id, urn } of others) {
      if (!seen.has(id)) links.set({ id, urn }, linkedNames(db, id, view));
      seen.add(id);
    }
  }
  return links;
}

/** For each URN, in the order asked, the names of its asset. */
export function assetNames(db: Database, { urns, includeRemoved, asOf }: NamesQuery, scope: ReadScope): string[][] {
  const namesOf = assetFinder(db, viewOf(db, scope, includeRemoved, sequenceOf(db, asOf)));
  return urns.map((urn) => {
    checkInterrupt();
    const node = nodeOf(db, urn);
    return node ? namesOf(node).map((name) => name.urn) : [urn];
  });
}

export function nodeOf(db: Database, urn: string): Name | undefined {
  return statement<Name>(db, 'SELECT id, urn FROM nodes WHERE urn = ?').get(urn);
}

export function standingOf(db: Database, { id, urn }: Name, view: View): Omit<Standing, 'claims'> {
  const row = statement<Record<string, number>>(db, STANDING).get({ ...view, node: id });
  return { urn, stored: row?.stored === 1, removed: row?.removed === 1, hasSchema: row?.hasSchema === 1 };
}

function linkedNames(db: Database, node: number, view: View): LinkedName[] {
  const rows = statement<Name & { kind: LinkKind; owner: number }>(db, LINKS).all({ ...view, node });
  const split = new Set(rows.filter(({ kind }) => kind === 'split').map(({ id }) => id));
  return rows
    .filter(({ id }) => !split.has(id))
    .map(({ id, urn, kind, owner }) => ({ id, urn, claims: kind === 'primary' && owner === node }));
}
