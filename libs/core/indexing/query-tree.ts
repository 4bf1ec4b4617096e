import { Failure, LIMITS, quote } from '#base/errors';
import { parseUrn } from '#base/urn';
import type { Selection } from '#core/catalog';
import { filterOf } from './filter-text.js';
import { leafOf, refusal, type Dialect, type Leaf } from './query-terms.js';
import { tokensOf, type Term, type Token } from './query-tokens.js';
import type { SearchSchema } from './search-schema.js';

export type QueryTree =
  | Leaf
  | { readonly kind: 'all' | 'any'; readonly parts: readonly QueryTree[] }
  | { readonly kind: 'not'; readonly part: QueryTree };

/** What a clause inherits from those around it. */
interface Context {
  /** Of `field:(…)`. */
  readonly field?: string;
  readonly isNegated: boolean;
  readonly depth: number;
}

const STRUCTURED_PREFIX = /^\/q(\s+|$)/;

/** The operators in a text. Nothing if it is only words, which `parseQueryText` reads. What is not supported fails. */
export function parseQueryTree(
  schema: SearchSchema,
  { text = '', syntax }: Pick<Selection, 'text' | 'syntax'>,
): QueryTree | undefined {
  const typed = text.trim().toWellFormed();
  if (syntax === 'datahub' && typed.length > LIMITS.queryCharacters)
    throw refusal(`it is over the limit of ${LIMITS.queryCharacters} characters`);
  if (parseUrn(typed).ok || (syntax !== 'datahub' && !/OR|AND|NOT/.test(typed))) return undefined;
  const dialect = syntax !== 'datahub' ? 'native' : STRUCTURED_PREFIX.test(typed) ? 'structured' : 'simple';
  const body = dialect === 'structured' ? typed.replace(STRUCTURED_PREFIX, '') : typed.slice(0, LIMITS.queryCharacters);
  const tokens = tokensOf(body, dialect === 'structured');
  if (dialect === 'native' && !hasNativeOperator(tokens)) return undefined;
  try {
    const tree = new Parser(schema, tokens, dialect).whole();
    return tree.kind === 'words' && tree.text === typed ? undefined : tree;
  } catch (error) {
    if (error instanceof Malformed && isForgiven(tokens, dialect)) return undefined;
    throw error;
  }
}

/** Before a word in capitals, as in `DO NOT USE` and `email NOT NULL`, `AND` and `NOT` are more likely words themselves. */
function hasNativeOperator(tokens: readonly Token[]): boolean {
  return tokens.some(
    ({ source }, at) =>
      source === 'OR' || (['AND', 'NOT'].includes(source) && !/^\p{Lu}+$/u.test(tokens[at + 1]?.source ?? '')),
  );
}

/** A stray parenthesis or sign is more likely part of a name than a mistake. */
function isForgiven(tokens: readonly Token[], dialect: Dialect): boolean {
  const isPunctuation = (token: Token): boolean =>
    token.kind === 'term' ? token.field === undefined : ['(', ')', '+', '-'].includes(token.kind);
  return dialect === 'native' || (dialect === 'simple' && tokens.every(isPunctuation));
}

class Malformed extends Failure {
  constructor(why: string) {
    super('invalid', `query: ${why}`);
  }
}

/** From the tightest: `NOT` and `-`; `AND`; `OR`; then a space, `+` and `|` from left to right, as DataHub reads those. */
class Parser {
  private at = 0;

  constructor(
    private readonly schema: SearchSchema,
    private readonly tokens: readonly Token[],
    private readonly dialect: Dialect,
  ) {}

  whole(): QueryTree {
    if (this.tokens.length === 0) return { kind: 'words', text: '' };
    const tree = this.sequence({ isNegated: false, depth: 0 });
    if (this.at < this.tokens.length) throw new Malformed('a ")" closes nothing');
    const { clauses, depth } = sizeOf(tree);
    if (clauses > LIMITS.queryClauses)
      throw refusal(
        `its ${clauses} clauses are over the limit of ${LIMITS.queryClauses}; use a filter with a list of values`,
      );
    if (depth > LIMITS.queryDepth) throw tooDeep();
    return tree;
  }

  private sequence(context: Context): QueryTree {
    let tree: QueryTree | undefined;
    do {
      if (tree && this.takes('|')) tree = joined('any', [tree, this.alternatives(context)]);
      else tree = joined('all', [...(tree ? [tree] : []), this.neighbours(context)]);
    } while (!this.isBefore(')'));
    return tree;
  }

  /** Neighbours are read as in a text without operators: words make one name, and equalities on one field are alternatives. */
  private neighbours(context: Context): QueryTree {
    this.takes('+');
    const parts = [this.alternatives(context)];
    while (!this.isBefore(')', '|', '+')) parts.push(this.alternatives(context));
    const words = parts.flatMap((part) => (part.kind === 'words' && !part.text.startsWith('urn:') ? part : []));
    const filters = this.dialect === 'structured' ? [] : parts.filter((part) => part.kind === 'filter');
    const merged = new Set<QueryTree>([...words, ...filters]);
    return joined('all', [
      ...(words.length > 0 ? [{ kind: 'words', text: words.map(({ text }) => text).join(' ') } as const] : []),
      ...filterOf(filters.map(({ criterion }) => criterion))
        .flat()
        .map((criterion): Leaf => ({ kind: 'filter', criterion })),
      ...parts.filter((part) => !merged.has(part)),
    ]);
  }

  private alternatives(context: Context): QueryTree {
    const parts = [this.conjunction(context)];
    while (this.takes('OR')) parts.push(this.conjunction(context));
    return joined('any', parts);
  }

  private conjunction(context: Context): QueryTree {
    const parts = [this.clause(context)];
    while (this.takes('AND')) parts.push(this.clause(context));
    return joined('all', parts);
  }

  private clause(context: Context): QueryTree {
    if (context.depth > LIMITS.queryDepth) throw tooDeep();
    const inner = { ...context, depth: context.depth + 1 };
    const [before, token] = [this.tokens[this.at - 1], this.tokens[this.at++]];
    switch (token?.kind) {
      case undefined:
        throw new Malformed(`nothing follows ${quote(before?.source ?? '')}`);
      case '+':
        return this.clause(inner);
      case '-':
      case 'NOT': {
        // Natively `-word` excludes just that spelling, with or without operators around it.
        const isWord = this.dialect === 'native' && token.kind === '-' && this.tokens[this.at]?.kind === 'term';
        const part = this.clause({ ...inner, isNegated: true });
        if (isWord && part.kind === 'words' && /^(?!urn:)["“\p{L}]/u.test(part.text))
          return { ...part, text: `-${part.text}` };
        return { kind: 'not', part };
      }
      case '(': {
        const tree = this.sequence(inner);
        if (!this.takes(')')) throw new Malformed('a "(" is not closed');
        // Wrapped, so that what is inside is no neighbour of what is outside.
        return tree.kind === 'filter' ? { kind: 'all', parts: [tree] } : tree;
      }
      case 'term':
        if (token.form === 'group') return this.clause({ ...context, field: token.field });
        return leafOf(this.schema, withField(token, context.field), this.dialect, context.isNegated);
      default:
        throw new Malformed(`${quote(token?.source ?? '')} stands where a word should`);
    }
  }

  private takes(kind: Token['kind']): boolean {
    const found = this.tokens[this.at]?.kind === kind;
    if (found) this.at++;
    return found;
  }

  /** At the end too. */
  private isBefore(...kinds: Token['kind'][]): boolean {
    const next = this.tokens[this.at];
    return next === undefined || kinds.includes(next.kind);
  }
}

function withField(term: Term, field: string | undefined): Term {
  return field === undefined || term.field !== undefined ? term : { ...term, field, source: `${field}:${term.source}` };
}

function joined(kind: 'all' | 'any', parts: readonly QueryTree[]): QueryTree {
  const [only, other] = parts;
  if (only && !other) return only;
  return { kind, parts: parts.flatMap((part) => (part.kind === kind ? part.parts : part)) };
}

function sizeOf(tree: QueryTree): { clauses: number; depth: number } {
  const inner = ('parts' in tree ? tree.parts : 'part' in tree ? [tree.part] : []).map(sizeOf);
  if (inner.length === 0) return { clauses: 1, depth: 0 };
  return {
    clauses: inner.reduce((sum, { clauses }) => sum + clauses, 0),
    depth: 1 + Math.max(...inner.map(({ depth }) => depth)),
  };
}

function tooDeep(): Failure {
  return refusal(`its operators nest deeper than the limit of ${LIMITS.queryDepth}`);
}
