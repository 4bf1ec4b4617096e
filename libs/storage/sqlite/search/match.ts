import { EVERYTHING } from './keys.js';

/** An FTS5 query. It is only ever built from keys and analysed terms, never from text as typed. */
export type Match = string;

/** A key that no document has. */
export const NOTHING: Match = '_none';

export function phrase(terms: readonly string[]): Match {
  return `"${terms.join(' ')}"`;
}

/** Its last term need only start a term. */
export function prefixPhrase(terms: readonly string[]): Match {
  return `${phrase(terms)}*`;
}

export function allOf(matches: readonly Match[]): Match {
  return combine(matches, 'AND', EVERYTHING, NOTHING);
}

export function anyOf(matches: readonly Match[]): Match {
  return combine(matches, 'OR', NOTHING, EVERYTHING);
}

export function without(kept: Match, dropped: Match): Match {
  return dropped === NOTHING ? kept : `(${kept} NOT ${dropped})`;
}

function combine(matches: readonly Match[], operator: string, neutral: Match, absorbing: Match): Match {
  const operands = [...new Set(matches)].filter((match) => match !== neutral);
  if (operands.includes(absorbing)) return absorbing;
  return operands.length > 1 ? `(${operands.join(` ${operator} `)})` : (operands[0] ?? neutral);
}
