import type { Database } from 'better-sqlite3';
import { compileModel } from '#model/registry';
import { traitRulesOf, type ReadScope } from '#core/access';
import type { TwinDecision, TwinsPage } from '#core/api';
import type { Checks, Graph, Search, TwinPlan, TwinsQuery } from '#core/catalog';
import { notInterrupted } from '../interrupt.js';
import { searchReader, type SearchReader, type Synchronous } from '../search/index.js';
import { readModel, readModelSequence } from '../state.js';
import { assetNames } from './asset-names.js';
import { displayNamesOf, impactOf } from './impact.js';
import { columnEdges, walkLineage } from './lineage.js';
import { scrollPoints } from './point-scroll.js';
import { relationships, scrollEdges } from './relationships.js';
import { holdersOf, traitTests } from './traits.js';
import { listTwins, planTwins } from './twins.js';
import { registerReadScopes } from './visibility.js';

export type IndexReader = Synchronous<Checks & Graph & Search> &
  SearchReader & {
    listTwins(query: TwinsQuery, scope: ReadScope): TwinsPage;
    planTwins(decision: TwinDecision, scope: ReadScope): TwinPlan;
    /** For each of the scope's rules by traits, the entities that have its traits, whatever their names. */
    admitted(nothing: null, scope: ReadScope): string[][];
  };

export function indexReader(db: Database, compile = compileModel): IndexReader {
  registerReadScopes(db);
  db.function('not_interrupted', { varargs: true }, notInterrupted);
  let forModel: { sequence: number; reader: SearchReader } | undefined;

  const onSnapshot = db.transaction((read: () => unknown) => read()) as <Answer>(read: () => Answer) => Answer;

  function searching<Answer>(read: (reader: SearchReader) => Answer): Answer {
    if (forModel?.sequence !== readModelSequence(db)) {
      const { sequence, definition } = readModel(db);
      forModel = { sequence, reader: searchReader(db, compile(definition)) };
    }
    return read(forModel.reader);
  }

  const assetSummaries: SearchReader['assetSummaries'] = (urns, scope) =>
    searching((reader) => reader.assetSummaries(urns, scope));

  return {
    lineage: (query, scope) => onSnapshot(() => walkLineage(db, query, scope)),
    impact: (query, scope) =>
      onSnapshot(() => {
        const impact = impactOf(db, query, scope);
        if (!query.displayNames) return impact;
        return { ...impact, displayNames: displayNamesOf(impact, (urns) => assetSummaries(urns, scope)) };
      }),
    columnEdges: (query, scope) => onSnapshot(() => columnEdges(db, query, scope)),
    relationships: (query, scope) => onSnapshot(() => relationships(db, query, scope)),
    scrollEdges: (query, scope) => onSnapshot(() => scrollEdges(db, query, scope)),
    scrollPoints: (query, scope) => onSnapshot(() => scrollPoints(db, query, scope)),
    search: (query, scope) => searching((reader) => reader.search(query, scope)),
    autocomplete: (query, scope) => searching((reader) => reader.autocomplete(query, scope)),
    browse: (query, scope) => searching((reader) => reader.browse(query, scope)),
    assetNames: (query, scope) => onSnapshot(() => assetNames(db, query, scope)),
    scorecard: (query, scope) => searching((reader) => reader.scorecard(query, scope)),
    assetChecks: (urn, scope) => searching((reader) => reader.assetChecks(urn, scope)),
    listTwins: (query, scope) => onSnapshot(() => listTwins(db, query, scope)),
    planTwins: (decision, scope) => onSnapshot(() => planTwins(db, decision, scope)),
    admitted: (_, scope) => onSnapshot(() => traitRulesOf(scope).map((rule) => holdersOf(db, traitTests(db, rule)))),
    ask: (question, scope) => searching((reader) => reader.ask(question, scope)),
    passages: (page, scope) => searching((reader) => reader.passages(page, scope)),
    passageUrns: (nothing, scope) => searching((reader) => reader.passageUrns(nothing, scope)),
    targetsOf: (query, scope) => searching((reader) => reader.targetsOf(query, scope)),
    linksAmong: (query, scope) => searching((reader) => reader.linksAmong(query, scope)),
    latestValues: (query, scope) => searching((reader) => reader.latestValues(query, scope)),
    checkResults: (query, scope) => searching((reader) => reader.checkResults(query, scope)),
    assetSummaries,
    summaries: (urns, scope) => searching((reader) => reader.summaries(urns, scope)),
  };
}
