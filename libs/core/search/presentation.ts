import type { EntitySummary, SearchHit } from '#core/api';
import type { SearchQuery } from '#core/catalog';
import { ENTITY_NAME, termsOf, type Fields } from '#core/indexing';
import { columnEvidence } from './column-evidence.js';
import { columnBegun } from './column-match.js';
import { highlighter } from './highlight.js';
import { plainText } from './plain-text.js';
import type { Selected } from './selection.js';
import type { Session } from './session.js';

const DESCRIPTION_FIELDS = ['editedDescription', 'description', 'definition'];
const MAX_DESCRIPTION_LENGTH = 300;

type Presentation = Pick<SearchHit, 'description' | 'matches' | 'columns'>;

/** What a person reads under a result's name: its description, and why it was found. */
export function presenter(session: Session, query: SearchQuery, selected: Selected): (fields: Fields) => Presentation {
  if (!query.highlight) return () => ({ matches: [] });
  const matchesIn = highlighter(session.schema, selected);
  const columnsIn = columnEvidence(session, selected, query.filter?.flat() ?? []);
  return (fields) => {
    const columns = columnsIn(fields);
    return { ...descriptionOf(fields), matches: matchesIn(fields), ...(columns.length > 0 && { columns }) };
  };
}

/** The column that a completion is offered for, unless its name shows why. */
export function completedColumn({ text }: Selected, fields: Fields): Pick<EntitySummary, 'column'> {
  const inName = termsOf(fields.get(ENTITY_NAME)?.[0] ?? '');
  if (termsOf(text.name).every((start) => inName.some((term) => term.startsWith(start)))) return {};
  const column = columnBegun(fields, text.name);
  return column === undefined ? {} : { column };
}

function descriptionOf(fields: Fields): { description?: string } {
  const [markdown] = DESCRIPTION_FIELDS.flatMap((field) => fields.get(field) ?? []);
  if (markdown === undefined) return {};
  const text = plainText(markdown);
  const cut = text.length > MAX_DESCRIPTION_LENGTH;
  return { description: cut ? `${text.slice(0, MAX_DESCRIPTION_LENGTH).toWellFormed()}…` : text };
}
