import type { Provider } from '@nestjs/common';
import { Failure, unlessFailure } from '#base/errors';
import { stringifyJson } from '#base/json';
import { ACTIONS, mightBeAllowed } from '#core/access';
import { formatMoment, outcomeOf, type AspectReply } from '#core/api';
import {
  Alarms,
  ChangeFeed,
  DryRun,
  History,
  LogSource,
  Maintenance,
  Past,
  Permissions,
  ProposalSink,
  Rejections,
  Runs,
  type ReadAspect,
} from '#core/catalog';
import type { Cursor, PlainProposal, Unreadable } from '#core/events';
import { Freshness } from '../reads/freshness.js';
import { CoordinatorClient } from './coordinator-client.js';

/** Every read waits for the head, so a coordinator that is slower than this counts as down. */
const HEAD_TIMEOUT_MS = 3000;
const HOLD_TIMEOUT_MS = 10_000;
const TIMEOUT_MS = 30_000;

/** The coordinator's ports, as a lone broker has them. It checks permission and applies read mutators. */
export const REMOTE_PORTS: Provider[] = [
  { provide: LogSource, inject: [CoordinatorClient], useFactory: remoteLog },
  { provide: Past, inject: [CoordinatorClient], useFactory: remotePast },
  { provide: Permissions, inject: [CoordinatorClient], useFactory: remotePermissions },
  { provide: History, inject: [CoordinatorClient], useFactory: remoteHistory },
  { provide: ChangeFeed, inject: [CoordinatorClient], useFactory: remoteFeed },
  { provide: Alarms, inject: [CoordinatorClient], useFactory: remoteAlarms },
  { provide: Rejections, inject: [CoordinatorClient], useFactory: remoteRejections },
  { provide: Runs, inject: [CoordinatorClient], useFactory: remoteRuns },
  { provide: Maintenance, inject: [CoordinatorClient], useFactory: remoteMaintenance },
  { provide: DryRun, inject: [CoordinatorClient], useFactory: remoteDryRun },
  { provide: ProposalSink, inject: [CoordinatorClient, Freshness], useFactory: remoteSink },
];

function remoteLog(client: CoordinatorClient): LogSource {
  return {
    page({ after, limit, waitMs = 0, trimmedThrough, signal }) {
      const wait = Math.ceil(waitMs / 1000);
      const query = { after: after.sequence, afterId: after.id || undefined, limit, wait, trimmedThrough };
      return client.call('broker', 'GET /sync/delta', query, { timeoutMs: waitMs + TIMEOUT_MS, signal });
    },
    head(): Promise<Cursor> {
      // `AbortSignal.timeout` would fire after every answer too, and build an error each time.
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(new Error('it timed out')), HEAD_TIMEOUT_MS);
      return client.call('broker', 'GET /sync/head', {}, { signal: timeout.signal }).finally(() => clearTimeout(timer));
    },
    async hold(body) {
      await client.call('broker', 'POST /sync/hold', {}, { body, timeoutMs: HOLD_TIMEOUT_MS });
    },
    model: () => client.call('broker', 'GET /sync/model', {}, { timeoutMs: TIMEOUT_MS }),
  };
}

function remoteSink(client: CoordinatorClient, freshness: Freshness): ProposalSink {
  return {
    async submit({ proposals, principal, atomic, edit }) {
      const body = proposals.map(mcpOf);
      const { sequence, results } = await client.call(principal, 'POST /api/v1/proposals', { atomic, edit }, { body });
      // The request that wrote may go on to read, and its own check of the head came before this write.
      await freshness.waitFor(sequence, 'native');
      return { sequence, outcomes: results.map(outcomeOf) };
    },
  };
}

/** The coordinator is asked only if the entity's traits decide. */
function remotePermissions(client: CoordinatorClient): Permissions {
  return {
    async actionsOn(principal, urn) {
      const byName = ACTIONS.filter((action) => principal.can(action, urn));
      if (!ACTIONS.some((action) => !byName.includes(action) && mightBeAllowed(principal, action, urn))) return byName;
      return (await client.call(principal, 'GET /api/v1/whoami', { urn }, { timeoutMs: TIMEOUT_MS })).actions;
    },
  };
}

function remoteDryRun(client: CoordinatorClient): DryRun {
  return {
    preview: (principal, { records, atomic, edit }) =>
      client.call(principal, 'POST /api/v1/proposals', { dryRun: true, atomic, edit }, { body: records }),
  };
}

function remotePast(client: CoordinatorClient): Past {
  const limits = { timeoutMs: TIMEOUT_MS };
  return {
    async entityAsOf(principal, urn, moment) {
      const read = client.call(principal, 'GET /api/v1/entities/:urn', { urn, asOf: formatMoment(moment) }, limits);
      const entity = await unlessFailure('notFound', read);
      return Object.entries(entity?.aspects ?? {}).map(([aspectName, body]) => aspectOf(urn, aspectName, body));
    },
    async entityWithSources(principal, urn, { asOf, names }) {
      const query = { urn, asOf: asOf && formatMoment(asOf), aspect: names && [...names], sources: true };
      const entity = await unlessFailure(
        'notFound',
        client.call(principal, 'GET /api/v1/entities/:urn', query, limits),
      );
      if (!entity) return undefined;
      const { aspects, sources } = entity;
      if (!sources) throw new Failure('unavailable', 'the coordinator does not say who stated an item: upgrade it');
      return Object.entries(aspects).map(([name, body]) => ({
        ...aspectOf(urn, name, body),
        items: sources[name] ?? [],
      }));
    },
    async version(principal, urn, aspect, version) {
      const read = client.call(
        principal,
        'GET /api/v1/entities/:urn/aspects/:aspect',
        { urn, aspect, version },
        limits,
      );
      const body = await unlessFailure('notFound', read);
      return body && aspectOf(urn, aspect, body);
    },
  };
}

function remoteHistory(client: CoordinatorClient): History {
  return {
    page: (principal, query) => client.call(principal, 'GET /api/v1/entities/:urn/history', query),
    moment: (principal, moment) => client.call(principal, 'GET /api/v1/moment', { asOf: formatMoment(moment) }),
  };
}

function remoteFeed(client: CoordinatorClient): ChangeFeed {
  return {
    page(principal, { since, until, ...query }, signal) {
      const moments = { since: since && formatMoment(since), until: until && formatMoment(until) };
      return client.call(principal, 'GET /api/v1/changes', { ...query, ...moments }, { signal });
    },
  };
}

function remoteAlarms(client: CoordinatorClient): Alarms {
  return {
    recent: (principal, { since, limit }) =>
      client.call(principal, 'GET /api/v1/alarms', { since: since && formatMoment(since), limit }),
  };
}

function remoteRejections(client: CoordinatorClient): Rejections {
  return { page: (principal, query) => client.call(principal, 'GET /api/v1/rejections', query) };
}

function remoteRuns(client: CoordinatorClient): Runs {
  return {
    list: (principal, query) => client.call(principal, 'GET /api/v1/runs', query),
    show: (principal, query) => client.call(principal, 'GET /api/v1/runs/:id', query),
    summary: (principal, id) => client.call(principal, 'GET /api/v1/runs/:id/summary', { id }),
    rollBack: (principal, order) => client.call(principal, 'POST /api/v1/runs/:id/rollback', order),
  };
}

function remoteMaintenance(client: CoordinatorClient): Maintenance {
  return {
    purge: (principal, body) => client.call(principal, 'POST /api/v1/purge', {}, { body }),
    trim: (principal, { before, force }) =>
      client.call(principal, 'POST /api/v1/trim', {}, { body: { before: formatMoment(before), force } }),
    export: async (principal, what) => (await client.open(principal, 'GET /api/v1/export', what)).body,
    verify: (principal) => client.call(principal, 'POST /api/v1/verify/log', {}),
  };
}

function mcpOf(proposal: PlainProposal | Unreadable): object {
  if ('unreadable' in proposal) throw new Failure('invalid', proposal.unreadable);
  const { urn, entityKey, value, ...same } = proposal;
  const generic = (json: unknown): object | undefined => (json === undefined ? undefined : { json });
  return { ...same, entityUrn: urn, entityKeyAspect: generic(entityKey), aspect: generic(value) };
}

function aspectOf(urn: string, aspectName: string, body: AspectReply): ReadAspect {
  return { ...body, urn, aspectName, pointId: '', systemMetadata: stringifyJson(body.systemMetadata) };
}
