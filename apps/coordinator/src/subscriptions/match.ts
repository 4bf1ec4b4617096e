import type { Principal } from '#core/access';
import { choiceOf, isRemoval, type Candidate, type Span } from '#core/alerts';
import type { Body, Reply, SubscriptionFilter } from '#core/api';
import type { Catalog } from '#core/catalog';
import type { Membership, StoredSubscription } from '#storage/postgres';
import { needsBroker, NO_BROKER } from './needs-broker.js';

/** The changes of a span that are for one subscription. */
export interface Match {
  readonly subscription: StoredSubscription;
  readonly changes: readonly Candidate[];
  readonly membership?: Membership;
}

type Answer = Reply<'POST /sync/reach'>['answers'][number];

export function questionsOf(
  span: Span,
  filters: readonly SubscriptionFilter[],
): Omit<Body<'POST /sync/reach'>, 'scope'> {
  const questions = filters.map((filter) => ({
    choice: choiceOf(filter) ?? {},
    origins: filter.upstream ? [...new Set(span.ofKinds(filter).map(({ origin }) => origin))] : [],
  }));
  const origins = questions.some((question) => question.origins.length > 0)
    ? span.origins
    : span.origins.filter(isRemoval);
  return { changed: span.subjects, origins, questions };
}

export function matchByUrn(span: Span, subscription: StoredSubscription): Match {
  const { filter } = subscription;
  if (needsBroker(filter)) throw new Error(NO_BROKER);
  const urns = filter.urns && new Set(filter.urns);
  const changes = span.ofKinds(filter).filter(({ subject }) => urns?.has(subject) ?? true);
  return { subscription, changes };
}

export function matchByAnswer(
  span: Span,
  subscription: StoredSubscription,
  answer: Answer,
  before: ReadonlySet<string> = new Set(),
): Match {
  const [chosen, reaching] = [new Set(answer.chosen), new Set(answer.reaching)];
  const membership = {
    subscription: subscription.id,
    joined: [...chosen],
    left: [...before].filter((urn) => !chosen.has(urn)),
  };
  const watched = new Set([...chosen, ...before]);
  const changes =
    watched.size + reaching.size === 0
      ? []
      : span.ofKinds(subscription.filter).filter(({ subject, origin }) => watched.has(subject) || reaching.has(origin));
  return { subscription, membership, changes };
}

/** Leaves out the changes that the subscription's creator may not read now. */
export async function readableBy(creator: Principal, match: Match, catalog: Catalog): Promise<Match> {
  if (creator.readScope === null) return match;
  const named = new Set(match.changes.flatMap(({ urn, subject }) => [urn, subject]));
  const readable = new Set(await catalog.permitted(creator, 'READ', [...named]));
  return { ...match, changes: match.changes.filter(({ urn, subject }) => readable.has(urn) && readable.has(subject)) };
}
