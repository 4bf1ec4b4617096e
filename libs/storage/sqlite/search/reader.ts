import type { Database } from 'better-sqlite3';
import type { Model } from '#model/registry';
import type { ReadScope } from '#core/access';
import type { Answers, EntitySummary } from '#core/api';
import type { Checks, Search } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import {
  assetChecks,
  assetSummaries,
  autocomplete,
  browse,
  scorecard,
  search,
  summaries,
  type Facts,
} from '#core/search';
import { ask, type IndexQuestion } from '../ask/ask.js';
import { passages, passageUrns, type PassagePage } from '../ask/passages.js';
import { CachingSession } from './cache/session.js';
import { createTemporaryTables } from './regrouping.js';
import { checkResults, latestValues } from './replica-facts.js';
import { sql } from './sql.js';

/** A port's queries with the caller reduced to a scope. Arguments and results can cross threads. Each call reads one snapshot. */
export type Synchronous<Port extends Record<keyof Port, (query: never, principal: never) => unknown>> = {
  [Name in keyof Port]: (query: Parameters<Port[Name]>[0], scope: ReadScope) => Awaited<ReturnType<Port[Name]>>;
};

export interface QuestionReader {
  ask(question: IndexQuestion, scope: ReadScope): Answers;
  passages(page: { after: number; limit: number }, scope: ReadScope): PassagePage;
  passageUrns(nothing: null, scope: ReadScope): string[];
}

export type SearchReader = Synchronous<Checks & Facts & Omit<Search, 'assetNames'>> &
  QuestionReader & { assetSummaries(urns: readonly string[], scope: ReadScope): EntitySummary[] };

/** It writes only to temporary tables, so the connection may be read-only. */
export function searchReader(db: Database, model: Model): SearchReader {
  const schema = searchSchema(model);
  createTemporaryTables(db);
  const inSnapshot = <Query, Answer>(answer: (session: CachingSession, query: Query) => Answer) =>
    db.transaction((query: Query, scope: ReadScope) => answer(new CachingSession(db, schema, scope), query));
  return {
    search: inSnapshot(search),
    autocomplete: inSnapshot(autocomplete),
    browse: inSnapshot(browse),
    summaries: inSnapshot(summaries),
    assetSummaries: inSnapshot(assetSummaries),
    scorecard: inSnapshot(scorecard),
    assetChecks: inSnapshot(assetChecks),
    ask: inSnapshot(ask),
    passages: inSnapshot(passages),
    passageUrns: inSnapshot(passageUrns),
    targetsOf: inSnapshot((session, { urns, relationship }) => session.targetsOf(urns, relationship)),
    linksAmong: inSnapshot((session, urns) => session.linksAmong(urns)),
    latestValues: inSnapshot((session, { urns, leaf }) =>
      latestValues(session, sql`SELECT value AS urn FROM json_each(${JSON.stringify(urns)})`, leaf),
    ),
    checkResults: inSnapshot(checkResults),
  };
}
