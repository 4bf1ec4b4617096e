import type { EntitySummary, SearchPage } from '#core/api';
import type { AutocompleteQuery, SearchQuery } from '#core/catalog';
import { pageWithFacets } from './facets.js';
import { decodeCursor, encodeCursor, pageRequest } from './paging.js';
import { completedColumn, presenter } from './presentation.js';
import { select } from './selection.js';
import type { Session } from './session.js';
import { summaryOf } from './summaries.js';
import { planCompletion } from './text-plan.js';
import { correctedText } from './typos.js';

export function search(session: Session, query: SearchQuery, correction?: string): SearchPage {
  const cursor = decodeCursor(query.cursor);
  const corrected = correction ?? cursor?.text;
  const selected = select(session, { ...query, text: corrected ?? query.text });
  const request = pageRequest(session, query, selected, cursor?.after);
  const { total, facets, rows, next } = pageWithFacets(session, selected.hits, request, query);
  if (total === 0 && query.correctTypos && !cursor && corrected === undefined) {
    const text = correctedText(session, query, selected);
    if (text !== undefined) return search(session, query, text);
  }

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

export function autocomplete(session: Session, query: AutocompleteQuery): EntitySummary[] {
  const selected = select(session, query, planCompletion);
  if (selected.text.typed === '') return [];
  const { rows } = session.page(selected.hits, pageRequest(session, { limit: query.limit }, selected));
  return rows.map(({ fields }) => ({ ...summaryOf(fields, query.merge), ...completedColumn(selected, fields) }));
}
