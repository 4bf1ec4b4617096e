import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Failure, LIMITS, messageOf, quote } from '#base/errors';
import { Logger } from '#base/logger';
import { assetOf } from '#base/urn';
import { SYSTEM, type Principal } from '#core/access';
import { choiceOf } from '#core/alerts';
import type { ListedSubscription, Moment, NewSubscription, Reply, SubscriptionFilter } from '#core/api';
import { Catalog, LiveModel, Subscriber, Subscriptions, type Courier, type Reach } from '#core/catalog';
import {
  Deliveries,
  LogReader,
  Outlines,
  SubscriptionStore,
  Watched,
  type StoredSubscription,
  type SubscriptionProgress,
} from '#storage/postgres';
import { Authenticator } from '#server/auth';
import { Shutdown } from '#server/http';
import { Settings } from '#server/settings';
import { requireKnownNames } from '../log/known-names.js';
import { Matcher } from './matcher.js';
import { Notices } from './notices.js';
import { needsBroker, NO_BROKER } from './needs-broker.js';
import { Sender } from './sender.js';

const DISABLED = 'this server calls no webhooks: start it with --webhook-allow HOST';
const WITHOUT_BROKER =
  "this coordinator has no --broker, so deliveries say nothing of impact, and a URN does not stand for its asset's other names";

@Injectable()
export class LocalSubscriptions extends Subscriptions {
  private courier?: Courier;
  private reach?: Reach;

  constructor(
    private readonly store: SubscriptionStore,
    private readonly deliveries: Deliveries,
    private readonly watched: Watched,
    private readonly outlines: Outlines,
    private readonly log: LogReader,
    private readonly subscriber: Subscriber,
    private readonly catalog: Catalog,
    private readonly liveModel: LiveModel,
    private readonly authenticator: Authenticator,
    private readonly settings: Settings,
    private readonly shutdown: Shutdown,
    private readonly logger: Logger,
  ) {
    super();
  }

  deliverBy(courier: Courier, reach?: Reach): void {
    [this.courier, this.reach] = [courier, reach];
    const { log, outlines, store, deliveries, watched, authenticator, liveModel, logger } = this;
    const parts = { log, outlines, store, deliveries, watched, authenticator, liveModel, logger, courier, reach };
    const sender = new Sender({ ...parts, notices: new Notices(log, outlines, this.catalog, liveModel, reach) });
    const matcher = new Matcher({
      ...parts,
      catalog: this.catalog,
      gatherMs: this.settings.webhookGather,
      onQueued: () => sender.wake(),
    });
    this.subscriber.queues({
      name: 'webhooks',
      retry: {
        firstWaitMs: 100,
        maxWaitMs: 2000,
        stopTimeoutMs: 2000,
        onOutage: (cause) => cause !== undefined && logger.warn('webhooks wait for the database', { cause }),
      },
      workers: [(signal) => matcher.run(signal), (signal) => sender.run(signal)],
      positions: async () =>
        new Map((await store.progress()).map(({ name, deliveredThrough }) => [`webhook ${name}`, deliveredThrough])),
    });
  }

  async create(principal: Principal, given: NewSubscription): Promise<Reply<'POST /api/v1/subscriptions'>> {
    const url = new URL(given.url).href;
    this.requireCourier().requireAllowed(url);
    const filter = await this.checked(principal, given.filter);
    if ((await this.store.progress()).length >= LIMITS.subscriptions)
      throw new Failure('tooLarge', `a catalog has at most ${LIMITS.subscriptions} subscriptions: remove one`);
    const { sequence: position } = await this.log.head();
    const watched = await this.chosenBy(principal, filter);
    const { actor: creator, identity } = principal;
    if (
      !(await this.store.create(
        { ...given, url, filter, creator, identity, createdAt: Date.now(), position },
        watched ?? [],
      ))
    )
      throw new Failure(
        'conflict',
        `there is a subscription ${quote(given.name)} already: remove it, or choose another name`,
      );
    const created = await this.listed(await this.find(principal, given.name));
    return { ...created, assets: watched?.length, warning: this.reach ? undefined : WITHOUT_BROKER };
  }

  async list(principal: Principal): Promise<Reply<'GET /api/v1/subscriptions'>> {
    if (principal.identity?.oidc) await this.store.renewIdentity(principal.actor, principal.identity);
    const visible = (await this.store.all()).filter((subscription) => maySee(principal, subscription));
    return { subscriptions: await this.listedAll(visible), enabled: this.courier !== undefined };
  }

  async show(principal: Principal, name: string): Promise<Reply<'GET /api/v1/subscriptions/:name'>> {
    const subscription = await this.find(principal, name);
    return { ...(await this.listed(subscription)), deliveries: await this.deliveries.recent(subscription.id) };
  }

  async remove(principal: Principal, name: string): Promise<void> {
    await this.store.remove((await this.find(principal, name)).id);
  }

  async test(principal: Principal, name: string): Promise<Reply<'POST /api/v1/subscriptions/:name/test'>> {
    const subscription = await this.find(principal, name);
    const courier = this.requireCourier();
    const { sequence } = await this.log.head();
    const delivery = { id: `test_${randomUUID()}`, subscription: name, sequence, changes: [], test: true } as const;
    const totals = { changes: 0, entities: 0, actors: [principal.actor], runIds: [] };
    try {
      await courier.send(subscription, { delivery, totals, displayNames: {} }, this.shutdown.signal);
      return { delivered: true };
    } catch (error) {
      return { delivered: false, error: messageOf(error) };
    }
  }

  async replay(principal: Principal, name: string, after: Moment): Promise<ListedSubscription> {
    const { id } = await this.find(principal, name);
    if (!(await this.store.moveTo(id, await this.log.sequenceAt(after))))
      throw new Failure('gone', 'that part of the log has just been trimmed');
    return this.listed(await this.find(principal, name));
  }

  private requireCourier(): Courier {
    if (!this.courier) throw new Failure('invalid', DISABLED);
    return this.courier;
  }

  /** A filter with a mistake in it would match nothing, and look like a quiet catalog. */
  private async checked(principal: Principal, filter: SubscriptionFilter): Promise<SubscriptionFilter> {
    if (needsBroker(filter) && !this.reach) throw new Failure('invalid', `filter: ${NO_BROKER}`);
    if (filter.upstream && !choiceOf(filter))
      throw new Failure('invalid', 'filter.upstream: choose the assets too, by urns, query or owner');
    for (const aspectName of filter.aspects ?? []) requireKnownNames(this.liveModel.current.model, { aspectName });
    const owner = filter.owner === undefined ? undefined : this.catalog.locate(filter.owner).urn;
    const urns = filter.urns?.map((text) => {
      const { urn } = this.catalog.locate(text);
      if (assetOf(urn) !== urn) throw new Failure('invalid', `filter.urns: ${urn} is a column: watch its dataset`);
      return urn;
    });
    await this.catalog.require(principal, 'READ', urns ?? []);
    return { ...filter, urns, owner };
  }

  private async chosenBy(principal: Principal, filter: SubscriptionFilter): Promise<readonly string[] | undefined> {
    const choice = choiceOf(filter);
    if (!choice || !this.reach) return filter.urns;
    const request = { scope: principal.readScope, origins: [], questions: [{ choice, origins: [] }] };
    const [answer] = (await this.reach.match(SYSTEM, request)).answers;
    if (answer?.error) throw new Failure('invalid', `filter: ${answer.error}`);
    return answer?.chosen;
  }

  private async find(principal: Principal, name: string): Promise<StoredSubscription> {
    const found = name.includes('\0') ? undefined : await this.store.named(name);
    if (!found || !maySee(principal, found)) throw new Failure('notFound', `you have no subscription ${quote(name)}`);
    return found;
  }

  private async listed(subscription: StoredSubscription): Promise<ListedSubscription> {
    const [listed] = await this.listedAll([subscription]);
    if (!listed) throw new Failure('notFound', `the subscription ${quote(subscription.name)} has just been removed`);
    return listed;
  }

  private async listedAll(subscriptions: readonly StoredSubscription[]): Promise<ListedSubscription[]> {
    const progress = new Map((await this.store.progress()).map((each) => [each.id, each]));
    const head = await this.log.head();
    return subscriptions.flatMap((subscription) => {
      const own = progress.get(subscription.id);
      return own ? [listingOf(subscription, own, head.sequence, this.courier ? undefined : DISABLED)] : [];
    });
  }
}

function maySee(principal: Principal, { creator }: StoredSubscription): boolean {
  return principal.actor === creator || principal.canRun('trim');
}

/** Names each field that it shows, so that the URL and the secret cannot slip in. */
function listingOf(
  { name, format, filter, secret, creator, createdAt, problem, lostThrough }: StoredSubscription,
  { deliveredThrough, waiting, error, lastDeliveredAt }: SubscriptionProgress,
  head: number,
  serverProblem: string | undefined,
): ListedSubscription {
  const lastError = serverProblem ?? error ?? problem;
  const lag = Math.max(head - deliveredThrough, 0);
  return {
    name,
    format,
    filter,
    signed: secret !== undefined,
    creator,
    createdAt,
    state: lastError ? 'failing' : lag > 0 ? 'sending' : 'idle',
    sequence: deliveredThrough,
    lag,
    waiting,
    lastError,
    lostThrough,
    lastDeliveredAt: lastDeliveredAt ?? undefined,
  };
}
