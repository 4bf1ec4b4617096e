import type { FieldMatch, SearchHit } from '#core/api';
import { FIELD_PATHS, wordsOf, type Fields, type Term } from '#core/indexing';
import { presenter, type Selected, type Session } from '#core/search';
import type { Forms } from './spelling.js';
import { columnsIn, read } from './strength.js';

const MAX_COLUMNS = 8;

interface Asked {
  readonly term: string;
  readonly forms: Forms;
  readonly weight: number;
}

/** Why an asset was found: its matching columns, those with the rarest words first, then what a search for the words would show. */
export function evidence(
  session: Session,
  selected: Selected,
  topics: readonly Asked[],
): (fields: Fields) => Pick<SearchHit, 'description' | 'matches' | 'columns'> {
  const name = topics.map(({ term }) => term.replaceAll(' ', '')).join(' ');
  const asSearch = { ...selected, text: { ...selected.text, name, words: wordsOf(name) } };
  const present = presenter(session, { limit: 0, highlight: true }, asSearch);
  const forms = topics.map((topic) => topic.forms);
  const columnMatches = (fields: Fields): FieldMatch[] =>
    columnsIn(fields)
      .map((value) => {
        const { strengths, found } = read(value, forms);
        const points = strengths.reduce((sum, strength, at) => sum + strength * (topics[at]?.weight ?? 0), 0);
        return { value, found, points };
      })
      .filter(({ found }) => found.length > 0)
      .sort((a, b) => b.points - a.points)
      .slice(0, MAX_COLUMNS)
      .map(({ value, found }) => ({ field: FIELD_PATHS, value, ranges: rangesOf(found) }));
  return (fields) => {
    const { matches, ...rest } = present(fields);
    return { ...rest, matches: [...columnMatches(fields), ...matches.filter(({ field }) => field !== FIELD_PATHS)] };
  };
}

function rangesOf(terms: readonly Term[]): [number, number][] {
  const ranges: [number, number][] = [];
  for (const { start, end } of terms) {
    const last = ranges.at(-1);
    if (last && start <= last[1]) last[1] = end;
    else ranges.push([start, end]);
  }
  return ranges;
}
