import { counted } from '#base/plurals';
import type { RollbackReply } from '#core/api';
import { NO_RUN } from '#core/events';
import { authorOf } from './change-lines.js';
import { entityLines, NetChanges } from './net-changes.js';

const REASONS = {
  editedLater: 'edited later',
  sentAgain: 'sent again unchanged',
  trimmed: 'what stood before has been trimmed',
  inUse: 'the entity has aspects from elsewhere',
};

/** The server's sample of what a rollback changes, and of what it leaves alone. */
export function rollbackLines({ changes, conflicts, restored, deleted, kept }: RollbackReply): string[] {
  const net = new NetChanges();
  for (const change of changes) net.add(change);
  const rest = (count: number, noun: string): string[] => (count > 0 ? [`and ${counted(count, noun)}`] : []);
  return [
    ...net.entities().flatMap((entity) => entityLines(entity)),
    ...rest(restored + deleted - changes.length, 'more change'),
    ...conflicts.map(({ urn, aspectName, reason, actor, runId = NO_RUN }) => {
      return `kept ${urn} ${aspectName}: ${REASONS[reason]}${actor ? ` ${authorOf({ actor, runId })}` : ''}`;
    }),
    ...rest(kept - conflicts.length, 'more kept aspect'),
  ];
}

export function rollbackTotals({ entities, restored, deleted, kept }: RollbackReply): string {
  return `${counted(restored, 'value')} restored and ${deleted} deleted in ${counted(entities, 'entity')}; ${kept} kept`;
}
