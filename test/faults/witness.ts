import assert from 'node:assert/strict';
import type { Logged } from './checker.js';
import type { Server } from './servers.js';

/** Every value that the checker parses is shorter. */
const MAX_VALUE_LENGTH = 500;

function brief({ sequence, id, previousId, kind, time, actor, urn, aspectName, value }: Logged): Logged {
  // A slice would keep the whole string alive.
  const start = value && Buffer.from(value.slice(0, MAX_VALUE_LENGTH)).toString();
  return { sequence, id, previousId, kind, time, actor, urn, aspectName, value: start };
}

/** A follower that keeps the whole log, which trims, purges and restores take from the database. It is the model. */
export function startWitness() {
  const log: Logged[] = [];
  const undone: Logged[] = [];
  const pageAfter = (server: Server, sequence: number) =>
    server.json(`/sync/delta?after=${sequence}&afterId=${log[sequence - 1]?.id ?? ''}`);

  return {
    log,
    undone,
    async catchUp(server: Server) {
      for (let head = Infinity; log.length < head;) {
        const page = await pageAfter(server, log.length);
        log.push(...page.changes.map(brief));
        head = page.head;
      }
    },
    /** Drops what a restored database lacks. Its backup was begun when the log had reached `backedUp`. */
    async rewind(server: Server, backedUp: number) {
      let shared = backedUp;
      for (let more = true; more;) {
        const { changes } = await pageAfter(server, shared);
        const same = changes.filter(({ sequence, id }) => log[sequence - 1]?.id === id);
        shared += same.length;
        more = same.length > 0 && same.length === changes.length;
      }
      assert.ok(shared < log.length, 'the restore took nothing back');
      for (const change of log.splice(shared)) undone.push(change);
    },
  };
}

export async function storedLog(server: Server) {
  const changes: Logged[] = [];
  let page = { through: 0, head: 1, trimmedThrough: 0, changes: [] };
  while (page.through < page.head) {
    page = await server.json(`/sync/delta?after=${page.through}&trimmedThrough=${page.trimmedThrough}`);
    changes.push(...page.changes.map(brief));
  }
  return { changes, trimmedThrough: page.trimmedThrough };
}
