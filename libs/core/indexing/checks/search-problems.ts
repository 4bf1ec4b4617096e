import { Failure, LIMITS, quote } from '#base/errors';
import type { CheckDefinition, Model } from '#model/registry';
import type { Criterion } from '#core/catalog';
import { checkEntityType, parseCriterion } from '../filter-text.js';
import { parseQueryText } from '../query-text.js';
import { parseQueryTree, type QueryTree } from '../query-tree.js';
import { searchSchema, type SearchSchema } from '../search-schema.js';

const CLAUSE = /(?:[^\s"“”]|["“][^"“”]*["”])+/g;
const RESULT_FIELDS = /^(failed|errored)Checks\b/;

/**
 * Why a check's searches would not mean what they seem to. The search box takes a mistyped filter for words, and whoever typed it
 * sees that. In a check it would pass or fail everything unnoticed.
 */
export function problemInSearches(model: Model, check: CheckDefinition): string | undefined {
  for (const key of ['for', 'must'] as const) {
    const problem = problemIn(searchSchema(model), check[key] ?? '');
    if (problem !== undefined) return `${key}: ${problem}`;
  }
  return undefined;
}

function problemIn(schema: SearchSchema, text: string): string | undefined {
  if (text.length > LIMITS.queryCharacters) return `it is over the limit of ${LIMITS.queryCharacters} characters`;
  try {
    return problemsInTree(schema, parseQueryTree(schema, { text }) ?? { kind: 'words', text })[0];
  } catch (error) {
    if (error instanceof Failure) return error.message;
    throw error;
  }
}

function problemsInTree(schema: SearchSchema, tree: QueryTree): string[] {
  switch (tree.kind) {
    case 'all':
    case 'any':
      return tree.parts.flatMap((part) => problemsInTree(schema, part));
    case 'not':
      return problemsInTree(schema, tree.part);
    case 'pattern':
      return [];
    case 'filter':
      return problemsInFilter(schema, tree.criterion);
    case 'words': {
      const { isUrn, isCut } = parseQueryText(schema, tree.text);
      if (isCut) return [`it has more than the limit of ${LIMITS.queryWords} words`];
      return isUrn ? [] : (tree.text.match(CLAUSE) ?? []).flatMap((clause) => problemsInClause(schema, clause));
    }
  }
}

function problemsInClause(schema: SearchSchema, clause: string): string[] {
  if (/^(and|or|not)$/i.test(clause))
    return [`${quote(clause)} would be searched for as a word. Write a space for "and", OR for "or", and - for "not"`];
  if (!/^[^"“]*[:=]/.test(clause)) return [];
  const criterion = parseCriterion(schema, clause.replace(/["“”]/g, ''));
  return criterion.ok ? problemsInFilter(schema, criterion.value) : [criterion.error];
}

function problemsInFilter(schema: SearchSchema, { field, values: [value = ''] }: Criterion): string[] {
  if (RESULT_FIELDS.test(field)) return ['a check cannot use the results of checks'];
  // `type:` with no entity type after it is the field that charts have, which a slip is likelier to mean than a person.
  const type = field === 'type' ? checkEntityType(schema, value) : undefined;
  return type?.ok === false ? [type.error] : [];
}
