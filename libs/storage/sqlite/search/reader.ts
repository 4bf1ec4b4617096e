import type { Database } from 'better-sqlite3';
import type { Model } from '#model/registry';
import type { ReadScope } from '#core/access';
import type { Answers, EntitySummary, SearchPage } from '#core/api';
import type { AutocompleteQuery, Checks, Search, SearchQuery } from '#core/catalog';
import { searchSchema } from '#core/indexing';
import { ask, type IndexQuestion } from '../ask/ask.js';
import { passages, passageUrns, type PassagePage } from '../ask/passages.js';
import { browse } from './browse.js';
import { countFacets } from './facets.js';
import { decodeCursor, encodeCursor, readPage } from './paging.js';
import { completedColumn, presenter } from './presentation.js';
import { createTemporaryTables } from './regrouping.js';
import { scoreOf } from './score.js';
import { assetChecks, scorecard } from './scorecard.js';
import { select } from './selection.js';
import { Session } from './session.js';
import { assetSummaries, summaries, summaryOf } from './summaries.js';
import { planCompletion } from './text-plan.js';
import { correctedText } from './typos.js';

/** A port's queries with the caller reduced to a scope. Arguments and results can cross threads. Each call reads one snapshot. */
export type Synchronous<Port extends Record<keyof Port, (query: never, principal: never) => unknown>> = {
  [Name in keyof Port]: (query: Parameters<Port[Name]>[0], scope: ReadScope) => Awaited<ReturnType<Port[Name]>>;
};

export interface QuestionReader {
  ask(question: IndexQuestion, scope: ReadScope): Answers;
  passages(page: { after: number; limit: number }, scope: ReadScope): PassagePage;
  passageUrns(nothing: null, scope: ReadScope): string[];
}

export type SearchReader = Synchronous<Checks & Omit<Search, 'assetNames'>> &
  QuestionReader & { assetSummaries(urns: readonly string[], scope: ReadScope): EntitySummary[] };

/** It writes only to temporary tables, so the connection may be read-only. */
export function searchReader(db: Database, model: Model): SearchReader {
  const schema = searchSchema(model);
  createTemporaryTables(db);
  const inSnapshot = <Query, Answer>(answer: (session: Session, query: Query) => Answer) =>
    db.transaction((query: Query, scope: ReadScope) => answer(new Session(db, schema, scope), query));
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
  };
}

function search(session: Session, query: SearchQuery, correction?: string): SearchPage {
  const cursor = decodeCursor(query.cursor);
  const corrected = correction ?? cursor?.text;
  const selected = select(session, { ...query, text: corrected ?? query.text });
  const { total, facets } = countFacets(session, selected.hits, query);
  if (total === 0 && query.correctTypos && !cursor && corrected === undefined) {
    const text = correctedText(session, query, selected);
    if (text !== undefined) return search(session, query, text);
  }

  const { rows, next } = readPage(session, selected.hits, scoreOf(session.schema, selected), query, cursor?.after);
  const present = presenter(session, query, selected);
  const { warnings } = selected.text;
  return {
    total,
    results: rows.map(({ fields, score }) => ({ ...summaryOf(fields, query.merge), score, ...present(fields) })),
    facets,
    ...(next && { cursor: encodeCursor({ after: next, text: corrected }) }),
    ...(corrected !== undefined && { correctedText: corrected }),
    ...(warnings.length > 0 && { warnings: [...new Set(warnings)] }),
  };
}

function autocomplete(session: Session, query: AutocompleteQuery): EntitySummary[] {
  const selected = select(session, query, planCompletion);
  if (selected.text.typed === '') return [];
  const { rows } = readPage(session, selected.hits, scoreOf(session.schema, selected), { limit: query.limit });
  return rows.map(({ fields }) => ({ ...summaryOf(fields, query.merge), ...completedColumn(selected, fields) }));
}
