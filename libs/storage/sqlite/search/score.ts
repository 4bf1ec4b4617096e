import type { SearchSchema } from '#core/indexing';
import { allOf, anyOf, EXACT_STEP, rankedTerms, type Ranking } from '#core/search';
import { isAmong } from './expressions.js';
import { joinSql, sql, Sql } from './sql.js';

/** The formula of `Ranking`. */
export function scoreOf(schema: SearchSchema, { text, plan, narrowing }: Ranking): Sql {
  const prior = priorOf(schema);
  if (text.typed === '') return prior;
  const terms = rankedTerms(text);
  const closeness = closenessTo(terms);
  const steps = plan.exact.map((match, rank) => sql`WHEN ${isAmong(match)} THEN ${plan.exact.length - rank}`);
  const exact = sql`WHEN ${isAmong(anyOf(plan.exact))}
    THEN ${EXACT_STEP} * ${firstOf(steps, sql`0`)} + 100000 * min(d.weight, 1) + 10000 * ${prior} + ${closeness}`;
  const levels = plan.levels.slice(0, -1).map(({ boost, match, inRow }) => {
    const found = isAmong(allOf([match, narrowing]));
    return sql`WHEN ${inRow ? sql`${starts(terms.join(' '))} AND ${found}` : found} THEN ${boost}`;
  });
  const boost = firstOf(levels, sql`${plan.levels.at(-1)?.boost ?? 1}`);
  return firstOf([exact], sql`d.weight * (${boost} + ${closeness}) + ${prior} / 10`);
}

const priors = new WeakMap<SearchSchema, Sql>();

/** Written out as literals, once for a model: binding two values for every entity type would slow each query. */
function priorOf(schema: SearchSchema): Sql {
  const known = priors.get(schema);
  if (known) return known;
  const cases = [...schema.entities]
    .sort(([, a], [, b]) => b.prior - a.prior)
    .map(([type, { prior }]) => `WHEN '${type.replaceAll("'", "''")}' THEN ${prior.toExponential()}`);
  const prior = new Sql(`CASE d.type ${cases.join(' ')} ELSE 0 END`);
  priors.set(schema, prior);
  return prior;
}

/** Up to 3 for the share of the terms that the name has, 1 for having them in a row, and 1 for having little else. */
function closenessTo(terms: readonly string[]): Sql {
  if (terms.length === 0) return sql`0`;
  const inRow = terms.join(' ');
  const share = sql`(${joinSql(terms.map(starts), ' + ')}) / ${terms.length}`;
  return sql`(${share} * (3 + min(1, ${inRow.length + 2} / length(d.name_terms))) + ${starts(inRow)})`;
}

/** Whether the document's name has this text at the start of a word. */
function starts(text: string): Sql {
  return sql`(instr(d.name_terms, ${` ${text}`}) > 0)`;
}

function firstOf(cases: readonly Sql[], otherwise: Sql): Sql {
  return cases.length === 0 ? otherwise : sql`CASE ${joinSql(cases, ' ')} ELSE ${otherwise} END`;
}
