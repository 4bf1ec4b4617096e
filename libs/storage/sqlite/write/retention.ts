import type { Database } from 'better-sqlite3';
import type { Change } from '#core/events';
import { FOREVER } from '../schema.js';
import { eraseSearchResidue } from '../search/index.js';
import { statement } from '../statements.js';
import { pruneOutbox } from './outbox.js';

type Scrub = 'none' | 'file' | 'journal';

/** The rows of `points` that a trim drops: the logged ones up to the horizon, except the newest of each series. */
export const TRIMMED_POINT = `NOT points.derived AND points.sequence <= @through AND EXISTS (
  SELECT 1 FROM points newer
  WHERE newer.node = points.node AND newer.aspect = points.aspect AND newer.point_id > points.point_id AND NOT newer.derived)`;

export function deleteTrimmed(db: Database, through: number): void {
  db.prepare(`DELETE FROM points WHERE ${TRIMMED_POINT}`).run({ through });
  db.exec(`DELETE FROM unindexed WHERE point_id != '' AND NOT EXISTS (
    SELECT 1 FROM points p WHERE (p.node, p.aspect, p.point_id) = (unindexed.node, unindexed.aspect, unindexed.point_id))`);
  db.prepare('DELETE FROM edges WHERE until <= ?').run(through);
  db.prepare('DELETE FROM schemas WHERE until <= ?').run(through);
  db.prepare('DELETE FROM name_links WHERE until <= ?').run(through);
  db.prepare('DELETE FROM removals WHERE until <= ?').run(through);
  db.prepare('DELETE FROM times WHERE time < (SELECT max(time) FROM times WHERE sequence <= ?)').run(through);
  db.prepare('UPDATE state SET trimmed_through = max(trimmed_through, ?)').run(through);
}

export function deletePurged(db: Database, node: number, { aspectName, sequence }: Change): void {
  const purged = { node, aspectName, sequence };
  const ofPurged = `@aspectName IN ('', aspect)`;
  db.prepare(`DELETE FROM edges WHERE owner = @node AND ${ofPurged} AND until < ${FOREVER}`).run(purged);
  db.prepare(`DELETE FROM schemas WHERE node = @node AND ${ofPurged} AND until < ${FOREVER}`).run(purged);
  db.prepare(`DELETE FROM name_links WHERE owner = @node AND ${ofPurged} AND until < ${FOREVER}`).run(purged);
  db.prepare(`DELETE FROM removals WHERE node = @node AND ${ofPurged} AND until < ${FOREVER}`).run(purged);
  db.prepare(`DELETE FROM unindexed WHERE node = @node AND ${ofPurged}`).run(purged);
  db.prepare(`UPDATE removals SET since = @sequence WHERE node = @node AND ${ofPurged}`).run(purged);
  db.exec(`UPDATE plugin_failures SET message = 'erased by a purge'; UPDATE state SET scrub_due = 'file'`);
}

/** A URN that a purged value held is itself a value. */
function dropUnusedNodes(db: Database): void {
  db.exec(`
    WITH used (id) AS (
      SELECT node FROM aspects UNION SELECT node FROM points UNION SELECT node FROM removals
      UNION SELECT node FROM schemas UNION SELECT node FROM derived UNION SELECT source_node FROM derived
      UNION SELECT owner FROM edges UNION SELECT source FROM edges UNION SELECT target FROM edges
      UNION SELECT owner FROM name_links UNION SELECT other FROM name_links UNION SELECT named FROM traits
      UNION SELECT via FROM edges WHERE via IS NOT NULL),
    with_parents (id) AS (
      SELECT id FROM used UNION SELECT parent FROM nodes JOIN with_parents USING (id) WHERE parent IS NOT NULL)
    DELETE FROM nodes WHERE id NOT IN with_parents;
    DELETE FROM trait_stamps WHERE named NOT IN (SELECT id FROM nodes)`);
}

/** What is left to do after a purge. It is stored, so a crash does not skip it. */
export function scrubDue(db: Database): Scrub {
  return statement<Scrub>(db, 'SELECT scrub_due FROM state').pluck().get() ?? 'none';
}

/** Rewrites the file, so that no index segment or free page holds what was purged. */
export function scrubFile(db: Database): void {
  db.transaction(() => {
    dropUnusedNodes(db);
    pruneOutbox(db);
    eraseSearchResidue(db);
  })();
  db.exec(`VACUUM; UPDATE state SET scrub_due = 'journal'`);
}

/** Stays due if a long read keeps the journal from being emptied. */
export function scrubJournal(db: Database): void {
  const [checkpoint] = db.pragma('wal_checkpoint(TRUNCATE)') as { busy: number }[];
  if (!checkpoint?.busy) db.exec(`UPDATE state SET scrub_due = 'none'`);
}
