import type { EDIT_RUN_PREFIX } from '#core/events';
import { call } from '../api/http.js';
import { refreshAll } from '../api/query-client.js';
import { announce, type Undo } from './notices.js';
import { proposalOf, type Edit } from './patches.js';

/** Whoever made such a run may roll it back. Its lib needs Node, so only the type is shared. */
const RUN_PREFIX: typeof EDIT_RUN_PREFIX = 'edit-';

/** A function is for edits that take a lookup, or may turn out impossible: what it throws is the edit's failure. */
export type Edits = readonly Edit[] | (() => readonly Edit[] | Promise<readonly Edit[]>);

/** Gives the way back, or nothing if it changed nothing. */
export type Write = () => Promise<Undo | undefined>;

/** Every write of the app passes here. It offers Undo, and is pending until the page shows the result. */
export async function perform(summary: string, write: Write): Promise<void> {
  try {
    const undo = await write();
    announce(undo ? { summary, state: 'saved', undo } : { summary, state: 'unchanged' });
  } catch (error) {
    // A refusal may mean that the page is out of date, and a lost reply that the write was made.
    void refreshAll();
    throw error;
  }
  await refreshAll();
}

/** For a write that has no form to show its failure in. */
export async function performOrReport(summary: string, write: Write): Promise<void> {
  await perform(summary, write).catch((error: Error) =>
    announce({ summary, state: 'failed', error, retry: () => performOrReport(summary, write) }),
  );
}

/** Writes all of the edits or none. */
export function proposing(edits: Edits): Write {
  return asRun(async (runId) => {
    const all = typeof edits === 'function' ? await edits() : edits;
    if (all.length === 0) return false;
    const body = all.map((edit) => ({ ...proposalOf(edit), systemMetadata: { runId } }));
    const { results } = await call('POST /api/v1/proposals', { edit: true }, { body });
    return results.some(({ status }) => status === 'applied');
  });
}

/**
 * An edit is a run of its own, and Undo is that run's rollback. Only the server can give an item back to the source
 * that stated it, and leave what others have changed since. `write` says whether it changed anything.
 */
export function asRun(write: (runId: string) => Promise<boolean>): Write {
  const runId = RUN_PREFIX + [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join('');
  return async () => ((await write(runId)) ? () => undoRun(runId) : undefined);
}

export async function undoRun(id: string): Promise<string | undefined> {
  const { restored, deleted, kept, conflicts } = await call('POST /api/v1/runs/:id/rollback', { id });
  const isTrimmed = conflicts.some(({ reason }) => reason === 'trimmed');
  if (restored + deleted === 0)
    throw new Error(
      isTrimmed ? 'The log no longer holds the earlier value.' : 'It has been changed since, and stays so.',
    );
  if (kept === 0) return undefined;
  return isTrimmed ? 'What the log no longer holds could not be put back.' : 'What has been changed since stays.';
}
