import { messageOf } from '#base/errors';
import { groupBy } from '#base/multimap';
import { SYSTEM, type Principal } from '#core/access';
import { breaksIn, isAlarm, noted, subjectOf } from '#core/alerts';
import type { NotedChange, Origin } from '#core/api';
import type { Catalog, Delivery, LiveModel, Notice, Reach } from '#core/catalog';
import type { DeliveryContent, LogReader, Outlines, StoredSubscription } from '#storage/postgres';
import { entriesFor } from '../log/feed-entry.js';

/** About how many alarms, and how many other changes, a chat message is written from. Comparing values is most of its cost. */
const CHAT_CHANGES = 20;
const MAX_IMPACTS = { json: 100, chat: 10 };

type Described = Pick<Delivery, 'impact' | 'impactIncomplete'> & Pick<Notice, 'displayNames'>;

/** Writes a delivery from the log at the time of each attempt, with what its creator may read then. */
export class Notices {
  constructor(
    private readonly log: LogReader,
    private readonly outlines: Outlines,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
    private readonly reach: Reach | undefined,
  ) {}

  /** Nothing if no change is left to tell of. */
  async of(
    id: string,
    { sequences, alarms }: DeliveryContent,
    { name, format }: StoredSubscription,
    creator: Principal,
  ): Promise<Notice | undefined> {
    const isChat = format !== 'json';
    const changes = isChat ? await this.forChat(sequences, alarms, creator) : await this.read(sequences, creator);
    if (changes.length === 0) return undefined;
    const totals = await this.outlines.totals(sequences, creator.readScope);
    const named = isChat ? [...changes.flatMap((change) => [change.urn, subjectOf(change)]), ...totals.actors] : [];
    const { displayNames, ...impact } = await this.describe(changes, named, isChat ? 'chat' : 'json', creator);
    const delivery = { id, subscription: name, sequence: sequences.at(-1) ?? 0, changes, ...impact };
    return { delivery, totals, displayNames };
  }

  /** Alarms come first, and a change that only moved a stamp is no news. */
  private async forChat(all: readonly number[], alarms: readonly number[], creator: Principal): Promise<NotedChange[]> {
    const isNews = ({ diff = [] }: NotedChange): boolean => diff.length === 0 || diff.some(({ audit }) => !audit);
    const alarmSet = new Set(alarms);
    const changes: NotedChange[] = [];
    for (const sequences of [alarms, all.filter((sequence) => !alarmSet.has(sequence))]) {
      const enough = changes.length + CHAT_CHANGES;
      for (let at = 0; at < sequences.length && changes.length < enough; at += CHAT_CHANGES)
        changes.push(...(await this.read(sequences.slice(at, at + CHAT_CHANGES), creator)).filter(isNews));
    }
    return changes;
  }

  private async read(sequences: readonly number[], creator: Principal): Promise<NotedChange[]> {
    const reading = { catalog: this.catalog, bound: this.liveModel.current, principal: creator };
    const changes: NotedChange[] = [];
    for (let after = 0, more = true; more; after = changes.at(-1)?.sequence ?? after) {
      const page = await this.log.changes({ after, sequences, limit: sequences.length });
      changes.push(...(await entriesFor(reading, page.changes)).map(noted));
      more = page.more;
    }
    const named = changes.flatMap((change) => [change.urn, subjectOf(change)]);
    const readable = new Set(await this.catalog.permitted(creator, 'READ', named));
    return changes.filter((change) => readable.has(change.urn) && readable.has(subjectOf(change)));
  }

  /** A broker that is away does not hold an alarm back. */
  private async describe(
    changes: readonly NotedChange[],
    named: readonly string[],
    kind: keyof typeof MAX_IMPACTS,
    { readScope: scope }: Principal,
  ): Promise<Described> {
    const all = originsOf(changes);
    const origins = all.slice(0, MAX_IMPACTS[kind]);
    const unknown = (why: string): Described => ({
      displayNames: {},
      ...(all.length > 0 && { impactIncomplete: why }),
    });
    if (!this.reach || origins.length + named.length === 0) return unknown('the coordinator has no --broker to ask');
    try {
      const { impact, displayNames } = await this.reach.impact(SYSTEM, { scope, origins, named: [...new Set(named)] });
      if (all.length === 0) return { displayNames };
      const cut = `only the first ${origins.length} of the assets that broke are traced`;
      return { displayNames, impact, impactIncomplete: origins.length < all.length ? cut : undefined };
    } catch (error) {
      return unknown(messageOf(error));
    }
  }
}

/** One for each asset, from before the first of its changes here. */
function originsOf(changes: readonly NotedChange[]): Origin[] {
  return [...groupBy(changes.filter(isAlarm), subjectOf)].map(([urn, own]) => ({
    urn,
    asOf: Math.min(...own.map(({ sequence }) => sequence)) - 1,
    breaking: own.flatMap(breaksIn),
  }));
}
