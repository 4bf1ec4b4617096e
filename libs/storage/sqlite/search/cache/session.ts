import type { Hits, Page, PageRequest, Tally } from '#core/search';
import { countsOf, tally } from '../facets.js';
import { SqlSession } from '../session.js';
import { sql } from '../sql.js';
import { cachedDocuments } from './catch-up.js';
import { find, type Found } from './found.js';
import { Matches } from './matches.js';
import { rankedPage, scoreRequestOf } from './ranked-page.js';
import { cachedVocabulary } from './vocabulary.js';

/**
 * Gives the same answers as `SqlSession`, which reads a row for each hit. For a broad query it asks the full-text index for ids alone,
 * and counts and ranks those in a copy of the documents that each connection keeps in memory.
 */
export class CachingSession extends SqlSession {
  private readonly found = new WeakMap<Hits, Found>();
  private matches?: Matches;

  override countValues(hits: Hits, fields: readonly string[]): Tally {
    if (!this.isBroad) return super.countValues(hits, fields);
    const { matches, positions } = this.find(hits);
    const { documents } = matches;
    const temporary = this.temporaryRows<[string]>(() => sql`d.facet_ids`, hits);
    const total = positions.size + temporary.length;
    if (fields.length === 0) return { total, counts: new Map() };
    const byId = tally(temporary.join(), documents.facetIds.tally(positions));
    return { total, counts: countsOf(this, hits, fields, byId, documents.facetValues) };
  }

  override page(hits: Hits, request: PageRequest): Page {
    const byScore = this.isBroad && scoreRequestOf(request);
    return byScore ? rankedPage(this, hits, this.find(hits), byScore) : super.page(hits, request);
  }

  override vocabulary(): string {
    return cachedVocabulary(this.db, () => super.vocabulary());
  }

  /** It loads the copy, however few the hits. */
  find(hits: Hits): Found {
    this.matches ??= new Matches(this.db, this, cachedDocuments(this.db));
    const found = this.found.get(hits) ?? find(this, this.matches, hits);
    this.found.set(hits, found);
    return found;
  }
}
