import type { KeysToLoad, Slot } from '#core/events';
import { CurrentAspects } from './current-aspects.js';
import { LogReader } from './log-reader.js';
import type { Head } from './rows.js';
import type { Sql } from './sql.js';

/** What a decision reads: the head, the time that its changes would carry, and stored state. */
export interface LogView {
  readonly sql: Sql;
  readonly head: Head;
  readonly time: number;
  readonly load: (toLoad: KeysToLoad) => Promise<Slot[]>;
}

/** For a dry run, which must not hold up writers. What it reads may change meanwhile. */
export async function unlockedView(sql: Sql): Promise<LogView> {
  const head = await new LogReader(sql).head();
  return { sql, head, time: Math.max(Date.now(), head.time), load: (toLoad) => new CurrentAspects(sql).slots(toLoad) };
}
