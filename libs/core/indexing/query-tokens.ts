/** A word, a phrase or a range. With a field and none of these, it opens `field:(…)`. */
export interface Term {
  readonly kind: 'term';
  /** As typed, with its field. */
  readonly source: string;
  readonly field?: string;
  /** As typed, but without quotation marks. */
  readonly value: string;
  readonly form: 'bare' | 'quoted' | 'range' | 'group';
}

export interface Operator {
  readonly kind: '(' | ')' | 'OR' | 'AND' | 'NOT' | '|' | '+' | '-';
  readonly source: string;
}

export type Token = Term | Operator;

const OPERATOR = /(?:OR|AND|NOT)(?=[\s("]|$)|\|\||&&|[()|+]|-(?=[^\s)|-])|!(?=[\w("])/y;
const SYNONYMS = new Map<string, Operator['kind']>([
  ['||', 'OR'],
  ['&&', 'AND'],
  ['!', 'NOT'],
]);
const FIELD = /(?!urn:li:)([A-Za-z_]\w{0,100}(?:\.[^\s:"“”()|]{1,200})?):(?!\/\/)/y;
const QUOTED = /["“]((?:\\.|[^"“”\\])*)["”]/sy;
const RANGE = /[[{]\s*\S{1,100}\s+TO\s+[^\s\]}]{1,100}\s*[\]}]/y;
const SPACE = /\s*/y;

/** Any text has tokens. With `spacedFields`, spaces may follow a field's colon. */
export function tokensOf(text: string, spacedFields: boolean): Token[] {
  let at = 0;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const found = pattern.exec(text);
    if (found) at = pattern.lastIndex;
    return found;
  };
  const operand = (hasField: boolean): Pick<Term, 'value' | 'form'> => {
    if (hasField && spacedFields) take(SPACE);
    if (hasField && text[at] === '(') return { form: 'group', value: '' };
    const range = take(RANGE);
    if (range) return { form: 'range', value: range[0] };
    const quoted = take(QUOTED);
    if (quoted) return { form: 'quoted', value: quoted[1] ?? '' };
    const start = at;
    at = endOfBare(text, at);
    return { form: 'bare', value: text.slice(start, at) };
  };

  const tokens: Token[] = [];
  for (take(SPACE); at < text.length; take(SPACE)) {
    const start = at;
    const source = take(OPERATOR)?.[0];
    if (source !== undefined) {
      tokens.push({ kind: SYNONYMS.get(source) ?? (source as Operator['kind']), source });
      continue;
    }
    const field = take(FIELD)?.[1];
    tokens.push({ kind: 'term', field, ...operand(field !== undefined), source: text.slice(start, at) });
  }
  return tokens;
}

/** A word keeps the parentheses that it opens, as `SUM(t)` does. Those of a URN may hold anything. */
function endOfBare(text: string, start: number): number {
  const isUrn = text.startsWith('urn:', start);
  let [at, depth] = [start, 0];
  for (; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\\') at++;
    else if (character === '(') depth++;
    else if (character === ')' && depth-- === 0) break;
    else if (/[\s|]/.test(character) && !(isUrn && depth > 0)) break;
  }
  return Math.min(at, text.length);
}
