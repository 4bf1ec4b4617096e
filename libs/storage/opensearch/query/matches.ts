import { EVERYTHING, GAP, NOTHING, type Match } from '#core/search';
import { all, ALL, any, NONE, not, oneOf, startingWith, type Query } from './dsl.js';

export function matchQuery(match: Match): Query {
  if (match === EVERYTHING) return ALL;
  if (match === NOTHING) return NONE;
  if (typeof match === 'string') return oneOf('terms', [match]);
  switch (match.kind) {
    case 'phrase':
    case 'prefixPhrase':
      return phraseQuery(match.terms, match.kind === 'prefixPhrase');
    case 'all':
      return all(...match.parts.map(matchQuery));
    case 'any':
      return anyMatch(match.parts);
    case 'without':
      return all(matchQuery(match.kept), not(matchQuery(match.dropped)));
  }
}

/** All its single terms become one clause, so there may be any number. */
export function anyMatch(matches: readonly Match[]): Query {
  const [terms, others] = [new Set<string>(), [] as Query[]];
  const add = (match: Match): void => {
    if (match === EVERYTHING || match === NOTHING) others.push(matchQuery(match));
    else if (typeof match === 'string') terms.add(match);
    else if (match.kind === 'any') match.parts.forEach(add);
    else if (match.kind === 'phrase' && match.terms.length === 1) match.terms.forEach(add);
    else others.push(matchQuery(match));
  };
  matches.forEach(add);
  return any([oneOf('terms', [...terms]), ...others]);
}

/** OpenSearch's own phrase prefix tries only the first few terms that fit. A column's name is one term of `columns` instead. */
function phraseQuery(terms: readonly string[], isPrefix: boolean): Query {
  const isColumn = terms[0] === GAP;
  const [field, text] = isColumn ? ['columns', terms.slice(1).join(' ')] : ['terms', terms.join(' ')];
  if (isColumn || terms.length === 1) return isPrefix ? startingWith(field, text) : oneOf(field, [text]);
  if (isPrefix) throw new Error('only the name of a column can be looked up by the start of several terms');
  return { match_phrase: { terms: text } };
}
