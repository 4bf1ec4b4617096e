import type { SearchHit } from '#core/api';
import type { SearchQuery } from '#core/catalog';
import type { Fields } from '#core/indexing';
import { highlighter } from './highlight.js';
import type { Selected } from './selection.js';
import type { Session } from './session.js';

const DESCRIPTION_FIELDS = ['editedDescription', 'description', 'definition'];
const MAX_DESCRIPTION_LENGTH = 300;

type Presentation = Pick<SearchHit, 'description' | 'matches' | 'columns'>;

/** What a person reads under a result's name: its description, and why it was found. */
export function presenter(session: Session, query: SearchQuery, selected: Selected): (fields: Fields) => Presentation {
  const matchesIn = query.highlight ? highlighter(session.schema, selected) : () => [];
  return (fields) => ({ ...descriptionOf(fields), matches: matchesIn(fields) });
}

function descriptionOf(fields: Fields): { description?: string } {
  const [text] = DESCRIPTION_FIELDS.flatMap((field) => fields.get(field) ?? []);
  if (text === undefined) return {};
  const cut = text.length > MAX_DESCRIPTION_LENGTH;
  return { description: cut ? `${text.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed()}…` : text };
}
