import { pause } from '#base/async';
import { messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import { groupBy } from '#base/multimap';
import { SYSTEM, type Principal, type ReadScope } from '#core/access';
import { choiceOf, gather, isComplete, noted, Span } from '#core/alerts';
import type { NotedChange } from '#core/api';
import type { Catalog, LiveModel, Reach } from '#core/catalog';
import type { Cursor } from '#core/events';
import type {
  Advance,
  Head,
  LogReader,
  Outlines,
  StoredSubscription,
  SubscriptionStore,
  Watched,
} from '#storage/postgres';
import type { Authenticator } from '#server/auth';
import { diffedEntry } from '../log/feed-entry.js';
import { matchByAnswer, matchByUrn, questionsOf, readableBy, type Match } from './match.js';

const IDLE_MS = 1000;
/** A busy log is matched in long spans, since most of the cost is for each span and not for each change. */
const QUIET_MS = 200;
const MAX_LINGER_MS = 10_000;
const MAX_SPAN = 50_000;
const RETRY_MS = 3000;
const SUSPECTS_PER_PAGE = 1000;

export interface MatcherParts {
  readonly log: LogReader;
  readonly outlines: Outlines;
  readonly store: SubscriptionStore;
  readonly watched: Watched;
  readonly authenticator: Authenticator;
  readonly catalog: Catalog;
  readonly liveModel: LiveModel;
  readonly logger: Logger;
  readonly reach?: Reach;
  /** How long a run must have been quiet to count as over. */
  readonly gatherMs: number;
  readonly onQueued: () => void;
}

/**
 * Turns the log into deliveries. Each subscription has a position of its own, and those at the same one share a read of the
 * log. One that waits for a broker, or cannot be matched, falls behind without holding up the others.
 */
export class Matcher {
  private readonly busy = new Set<string>();
  private readonly retryAt = new Map<string, number>();

  constructor(private readonly parts: MatcherParts) {}

  async run(signal: AbortSignal): Promise<void> {
    for (let head = await this.parts.log.head(); !signal.aborted;) {
      const now = Date.now();
      for (const [id, at] of this.retryAt) if (at <= now) this.retryAt.delete(id);
      const all = await this.parts.store.all();
      const ready = all.filter(({ id }) => !this.busy.has(id) && !this.retryAt.has(id));
      for (const [position, group] of groupBy(ready, (each) => each.position)) {
        if (position < head.sequence) await this.matchAfter(position, head, group);
        else await this.closeFinished(position, group);
      }
      const isFarBehind = ready.some(({ position }) => position + MAX_SPAN < head.sequence);
      if (all.length === 0) await pause(IDLE_MS, signal);
      head = await this.nextHead(head, isFarBehind || all.length === 0 ? 0 : IDLE_MS, signal);
    }
  }

  /** Waits for the log to grow, and then for it to pause. */
  private async nextHead(last: Head, waitMs: number, signal: AbortSignal): Promise<Head> {
    const { log } = this.parts;
    let { head } = await log.waitPast(last.sequence, waitMs, signal);
    const deadline = Date.now() + (waitMs && MAX_LINGER_MS);
    for (let earlier = last; head.sequence !== earlier.sequence && Date.now() < deadline;) {
      // A bulk write pauses for longer between its commits than a person's edit takes.
      const quietMs = head.sequence - last.sequence > 100 ? 5 * QUIET_MS : QUIET_MS;
      if (!(await pause(quietMs, signal))) break;
      [earlier, head] = [head, await log.head()];
    }
    return head;
  }

  private async matchAfter(after: number, head: Head, group: readonly StoredSubscription[]): Promise<void> {
    const { log, outlines, store, reach, logger } = this.parts;
    const sequence = Math.min(head.sequence, after + MAX_SPAN);
    const through = sequence === head.sequence ? head : { sequence, id: (await log.change(sequence))?.id ?? '' };
    const span = new Span(await outlines.between(after, sequence), await this.suspects(after, sequence));
    // Read after the changes: a trim moves the horizon before it removes any.
    const { trimmedThrough } = await log.head();
    for (const { id, name, lostThrough } of trimmedThrough > after ? group : []) {
      if (lostThrough === trimmedThrough) continue;
      logger.warn('a trim passed a subscription, which has lost changes', { name, trimmedThrough });
      await store.noteLoss(id, trimmedThrough);
    }

    const plain: Match[] = [];
    const asking: [StoredSubscription, Principal][] = [];
    for (const subscription of group) {
      try {
        const creator = this.parts.authenticator.onBehalfOf(subscription.identity);
        if (reach && choiceOf(subscription.filter)) asking.push([subscription, creator]);
        else plain.push(await readableBy(creator, matchByUrn(span, subscription), this.parts.catalog));
      } catch (error) {
        await this.standStill([subscription], messageOf(error));
      }
    }
    await this.commit(plain, through);
    if (!reach || asking.length === 0) return;
    for (const [{ id }] of asking) this.busy.add(id);
    void this.matchByIndex(reach, span, asking, through);
  }

  /** It never rejects. */
  private async matchByIndex(
    reach: Reach,
    span: Span,
    asking: readonly (readonly [StoredSubscription, Principal])[],
    through: Cursor,
  ): Promise<void> {
    const subscriptions = asking.map(([subscription]) => subscription);
    try {
      const ids = subscriptions.map(({ id }) => id);
      const before = await this.parts.watched.among(span.subjects, ids);
      const matches: Match[] = [];
      for (const [scope, sameScope] of groupBy(asking, ([, { readScope }]) => JSON.stringify(readScope))) {
        const filters = sameScope.map(([{ filter }]) => filter);
        const { answers } = await reach.match(SYSTEM, {
          scope: JSON.parse(scope) as ReadScope,
          ...questionsOf(span, filters),
        });
        for (const [at, [subscription, creator]] of sameScope.entries()) {
          const answer = answers[at];
          if (!answer || answer.error)
            await this.standStill([subscription], answer?.error ?? 'the broker gave no answer');
          else {
            const match = matchByAnswer(span, subscription, answer, before.get(subscription.id));
            matches.push(await readableBy(creator, match, this.parts.catalog));
          }
        }
      }
      await this.commit(matches, through);
    } catch (error) {
      // If the database is what failed, the loop reports that.
      await this.standStill(subscriptions, messageOf(error)).catch(() => undefined);
    } finally {
      for (const { id } of subscriptions) this.busy.delete(id);
    }
  }

  private async closeFinished(position: number, group: readonly StoredSubscription[]): Promise<void> {
    const matches = group.filter(({ gathering }) => gathering).map((subscription) => ({ subscription, changes: [] }));
    const advances = (await this.advancesOf(matches, position)).filter(({ complete }) => complete.length > 0);
    await this.save(advances, { sequence: position, id: '' });
  }

  private async commit(matches: readonly Match[], through: Cursor): Promise<void> {
    await this.save(await this.advancesOf(matches, through.sequence), through);
  }

  private async advancesOf(matches: readonly Match[], through: number): Promise<Advance[]> {
    const now = Date.now();
    const gathered = matches.map(({ subscription, changes, membership }) => ({
      subscription,
      membership,
      ...gather(subscription.gathering, changes, subscription.format, now),
    }));
    const runIds = new Set(gathered.flatMap(({ open }) => open?.runIds ?? []));
    const busyRuns = await this.parts.store.busyRuns([...runIds], through, now - this.parts.gatherMs);
    return gathered.map(({ full, open, ...rest }) =>
      open && isComplete(open, busyRuns, now)
        ? { ...rest, complete: [...full, open] }
        : { ...rest, complete: full, open },
    );
  }

  private async save(advances: readonly Advance[], through: Cursor): Promise<void> {
    if (advances.length === 0) return;
    await this.parts.store.advance(advances, through, Date.now());
    if (advances.some(({ complete }) => complete.length > 0)) this.parts.onQueued();
  }

  private async standStill(subscriptions: readonly StoredSubscription[], problem: string): Promise<void> {
    const retryAt = Date.now() + RETRY_MS;
    for (const { id } of subscriptions) this.retryAt.set(id, retryAt);
    const news = subscriptions.filter((each) => each.problem !== problem);
    if (news.length === 0) return;
    const names = news.map(({ name }) => name).join(', ');
    this.parts.logger.warn('subscriptions stand still, and are tried again', { names, problem });
    await this.parts.store.noteProblem(
      news.map(({ id }) => id),
      problem,
    );
  }

  private async suspects(start: number, through: number): Promise<NotedChange[]> {
    const found: NotedChange[] = [];
    for (let after = start, more = true; more; after = found.at(-1)?.sequence ?? through) {
      const page = await this.parts.log.changes({ after, through, mayAlarm: true, limit: SUSPECTS_PER_PAGE });
      for (const change of page.changes) {
        const { diff, ...facts } = noted(diffedEntry(this.parts.liveModel.current, change));
        found.push({ ...facts, diff: diff?.filter(({ breaking }) => breaking) });
      }
      more = page.more;
    }
    return found;
  }
}
