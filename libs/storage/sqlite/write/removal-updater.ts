import type { Database } from 'better-sqlite3';
import type { AspectSpec, SearchField } from '#model/registry';
import { FOREVER } from '../schema.js';
import type { ReplicaEvent, Updater } from './effect.js';

/** The searchable flag that marks a soft delete, if this aspect has it. */
export function removedFlag(aspect: AspectSpec): SearchField | undefined {
  return aspect.timeseries ? undefined : aspect.searchFields.find(({ fieldName }) => fieldName === 'removed');
}

/** Keeps the sequences between which each entity was deleted, softly or for good. */
export function removalUpdater(db: Database): Updater {
  const begin = db.prepare(
    `INSERT OR IGNORE INTO removals (node, until, aspect, since, hard) VALUES (?, ${FOREVER}, ?, ?, ?)`,
  );
  const end = db.prepare(
    `UPDATE OR IGNORE removals SET until = ? WHERE node = ? AND until = ${FOREVER} AND aspect = ?`,
  );
  const drop = db.prepare(`DELETE FROM removals WHERE node = ? AND until = ${FOREVER} AND aspect = ?`);

  function record({ node, aspectName, sequence }: ReplicaEvent, removed: boolean, hard: boolean): void {
    if (removed) begin.run(node, aspectName, sequence, Number(hard));
    // If one already ends here, the open one began here too and never held.
    else if (end.run(sequence, node, aspectName).changes === 0) drop.run(node, aspectName);
  }

  return {
    handle(event) {
      if (!event.spec) return;
      const { entity, aspect } = event.spec;
      if (aspect.name === entity.keyAspect.name) return record(event, !event.stored && !event.undoes, true);
      const flag = removedFlag(aspect);
      if (!flag) return;
      const value = event.indexed();
      record(event, value !== undefined && flag.valuesIn(value).includes(true), false);
    },
  };
}
