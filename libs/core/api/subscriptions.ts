import { z } from 'zod';
import { LIMITS } from '#base/errors';
import type { ReadScope } from '#core/access';
import { loggedChange } from './changes.js';
import { positive, queryCount, queryMoment, queryText } from './input.js';
import { displayNames } from './lineage.js';
import { impact } from './proposals.js';
import { listOf, long, text, time, type Routes } from './route.js';

const word = queryText.min(1, 'must not be empty').max(LIMITS.queryCharacters);
const words = (max: number): z.ZodOptional<z.ZodArray<typeof word>> =>
  z.array(word).min(1, 'must not be empty: leave it out to choose all').max(max).optional();

const choice = z.strictObject({
  urns: words(1000).describe('Any name of each asset.'),
  query: word.optional().describe('In the syntax of search.'),
  types: words(100).describe('Entity types.'),
  filters: words(LIMITS.queryClauses).describe('`field:value`, as search takes them.'),
  owner: word.optional().describe("The URN of a group, or of a user, whose groups' assets count too."),
});
/** Which assets are watched. Its parts narrow each other, and without any it is all of them. */
export type Choice = z.output<typeof choice>;

const filter = choice
  .extend({
    aspects: words(100).describe('Changes of these aspects.'),
    breaking: z.boolean().optional().describe('Dropped or retyped columns, and removed tables.'),
    failedAssertions: z.boolean().optional(),
    upstream: z.boolean().optional().describe('Also the changes that reach the chosen assets from above.'),
  })
  .meta({ id: 'SubscriptionFilter_v1' });
export type SubscriptionFilter = z.output<typeof filter>;

const format = z.enum(['json', 'slack', 'teams'], 'must be json, slack or teams');
export type DeliveryFormat = z.output<typeof format>;

const newSubscription = z.strictObject({
  name: text.regex(/^[A-Za-z0-9][\w.-]{0,99}$/, 'must be at most 100 letters, digits, dots, dashes and underscores'),
  url: z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' }).max(4096),
  format: format.default('json'),
  secret: text
    .regex(
      /^(whsec_)?([A-Za-z0-9+/]{4}){5,32}([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$/,
      'must be whsec_ and 15 to 96 bytes in base64, such as "whsec_$(openssl rand -base64 32)"',
    )
    .optional()
    .describe('Signs each delivery.'),
  filter: filter.default({}),
});
export type NewSubscription = z.output<typeof newSubscription>;

const subscription = z
  .object({
    name: text,
    format,
    filter,
    signed: z.boolean(),
    creator: text,
    createdAt: time,
    state: z.enum(['idle', 'sending', 'failing']),
    sequence: long.describe('Every matching change up to this one has been delivered.'),
    lag: long.describe('How far that is behind the head of the log.'),
    waiting: long.describe('Deliveries that have not arrived yet.'),
    lastError: text.optional().describe('Why it is failing.'),
    lostThrough: long.optional().describe('A forced trim took changes up to this one before they were delivered.'),
    lastDeliveredAt: time.optional(),
  })
  .meta({ id: 'Subscription_v1' });
export type ListedSubscription = z.output<typeof subscription>;

const attempt = z
  .object({
    id: text,
    firstSequence: long,
    sequence: long,
    changes: long,
    state: z
      .enum(['waiting', 'delivered', 'skipped'])
      .describe('`skipped` had nothing left to say when its turn came.'),
    attempts: long,
    time: time.describe('Of the last attempt, or else of when it was made.'),
    nextAttemptAt: time.optional(),
    error: text.optional().describe('Of the last attempt that failed.'),
  })
  .meta({ id: 'DeliveryState_v1' });
export type DeliveryState = z.output<typeof attempt>;

const failedAssertion = z.object({ asset: text.describe('What it checks.') });

const notedChange = loggedChange
  .pick({
    sequence: true,
    time: true,
    urn: true,
    aspectName: true,
    changeType: true,
    actor: true,
    runId: true,
    diff: true,
    erased: true,
    withheld: true,
    value: true,
  })
  .extend({ failedAssertion: failedAssertion.optional() })
  .meta({ id: 'NotedChange_v1' });
/** A change as people are told of it. Only a timeseries point has its `value`. */
export type NotedChange = z.output<typeof notedChange>;

const recent = z.object({
  since: queryMoment.optional().describe('Without it, 7 days ago.'),
  limit: queryCount.pipe(positive.max(LIMITS.recentAlarms, `must be at most ${LIMITS.recentAlarms}`)).default(100),
});

const nameRule = z.union([z.object({ entityType: text, urnGlob: text }), z.object({ schema: text, nameGlob: text })]);
const traitRule = z.object({
  names: z.array(nameRule),
  domain: text.optional(),
  tag: text.optional(),
  owner: text.optional(),
});
const scope = z
  .array(z.union([nameRule, traitRule, z.object({ hideReferences: z.literal(true) })]))
  .nullable() as z.ZodType<ReadScope>;

const origin = z.object({ urn: text, asOf: long.optional(), breaking: impact.shape.breaking });
/** A changed asset. With `asOf`, lineage is read as it was just before the change; if only columns broke, it follows those. */
export type Origin = z.output<typeof origin>;

export const SUBSCRIPTION_ROUTES = {
  'POST /api/v1/subscriptions': {
    id: 'createSubscription',
    summary: 'Send the changes that match a filter to a webhook, from now on',
    body: newSubscription,
    reply: subscription.extend({
      assets: long.optional().describe('How many names the filter chooses now. Absent if it takes all.'),
      warning: text.optional(),
    }),
  },
  'GET /api/v1/subscriptions': {
    id: 'listSubscriptions',
    summary: "List the caller's subscriptions; with the grant `trim`, everybody's",
    reply: z.object({
      subscriptions: listOf(subscription),
      enabled: z.boolean().describe('Whether the server has `--webhook-allow`.'),
    }),
  },
  'GET /api/v1/subscriptions/:name': {
    id: 'getSubscription',
    summary: 'Read a subscription and its recent deliveries',
    reply: subscription.extend({ deliveries: listOf(attempt).describe('Newest first.') }),
  },
  'DELETE /api/v1/subscriptions/:name': {
    id: 'deleteSubscription',
    summary: 'Remove a subscription, and what it has not delivered',
    reply: z.object({ name: text }),
  },
  'POST /api/v1/subscriptions/:name/test': {
    id: 'testSubscription',
    summary: 'Send a test message now',
    reply: z.object({ delivered: z.boolean(), error: text.optional() }),
  },
  'POST /api/v1/subscriptions/:name/replay': {
    id: 'replaySubscription',
    summary: 'Drop what is waiting, and go on from another place in the log',
    query: z.object({ after: queryMoment }),
    reply: subscription,
  },
  'GET /api/v1/alarms': {
    id: 'listAlarms',
    summary: 'List recent breaking changes and failed assertions, newest first',
    query: recent,
    reply: z.object({ changes: listOf(notedChange), truncated: z.boolean() }),
  },
  'GET /api/v1/alerts': {
    id: 'listAlerts',
    summary: 'List those that are on or above what somebody owns, newest first',
    query: recent.extend({ owner: word.optional().describe('Without it, the caller.') }),
    reply: z.object({
      alerts: listOf(
        z.object({
          change: notedChange,
          asset: text,
          owned: z.boolean().describe('Whether the asset itself is theirs.'),
          reaches: listOf(text).describe('Their assets below it: the nearest 100.'),
        }),
      ),
      truncated: z.boolean(),
      displayNames,
    }),
  },
  'POST /sync/reach': {
    summary: 'For a coordinator: which changed assets each subscription watches, or has above it',
    body: z.object({
      scope,
      changed: listOf(text).optional().describe('Without it, the answer names all that are chosen.'),
      origins: listOf(origin),
      questions: listOf(z.object({ choice, origins: listOf(long).describe('Places in `origins`.') })),
    }),
    reply: z.object({
      answers: listOf(z.object({ chosen: listOf(text), reaching: listOf(long), error: text.optional() })),
    }),
  },
  'POST /sync/impact': {
    summary: 'For a coordinator: what a delivery says of the assets below its changes',
    body: z.object({ scope, origins: listOf(origin), named: listOf(text) }),
    reply: z.object({ impact: listOf(impact), displayNames }),
  },
} as const satisfies Routes;
