import { Failure, LIMITS } from '#base/errors';
import type { Criterion, Selection } from '#core/catalog';
import {
  filterOf,
  fold,
  parseQueryText,
  parseQueryTree,
  wordGroups,
  type QueryText,
  type QueryTree,
} from '#core/indexing';
import { planFilter } from './filter-plan.js';
import { complement, intersection, matching, union, type Hits } from './hits.js';
import { EVERYTHING, nameKeys } from './keys.js';
import { anyOf, NOTHING, prefixPhrase, type Match } from './match.js';
import type { Session } from './session.js';
import { byBoost, type TextPlan } from './text-plan.js';

/** How the index answers all that was typed. */
export interface QueryPlan {
  /** With operators, the words of all clauses that are not negated. */
  readonly text: QueryText;
  readonly plan: TextPlan;
  /** What its filters narrow every hit to. */
  readonly narrowing: Match;
  readonly hasOperators: boolean;
  /** The terms of each run of joined words and of each phrase. */
  readonly termGroups: readonly (readonly string[])[];
}

type Planner = (session: Session, text: QueryText) => TextPlan;

/** An entity that is called just what was typed is a hit, even if that looks like syntax, and even if the syntax is refused. */
export function planQuery(session: Session, selection: Selection, planText: Planner): QueryPlan {
  const text = parseQueryText(session.schema, selection.text ?? '');
  const verbatim = text.typed === '' ? NOTHING : nameKeys(text.typed).verbatim;
  const planWords = (words: QueryText): QueryPlan => {
    if (words.isCut && selection.syntax === 'datahub')
      throw new Failure('invalid', `query: it has more than the limit of ${LIMITS.queryWords} words in a row`);
    const [plan, filtered] = [planText(session, words), planFilter(session, filterOf(words.criteria))];
    const hits = intersection([plan.hits, filtered]);
    const joined = wordGroups(words).map((group) => group.flatMap(({ parts }) => parts.map((part) => part.text)));
    const termGroups = [...joined, ...words.phrases];
    return { text: words, plan: { ...plan, hits }, narrowing: filtered.match, hasOperators: false, termGroups };
  };
  try {
    const tree = parseQueryTree(session.schema, selection);
    const planned = tree ? planTree(session, tree, text, planWords) : planWords(text);
    return { ...planned, plan: { ...planned.plan, hits: union([planned.plan.hits, matching(verbatim)]) } };
  } catch (error) {
    if (!(error instanceof Failure) || session.count(matching(verbatim), 1) === 0) throw error;
    const plan = { hits: matching(verbatim), exact: [verbatim], levels: [], references: [] };
    return { text: { ...text, criteria: [] }, plan, narrowing: EVERYTHING, hasOperators: false, termGroups: [] };
  }
}

function planTree(
  session: Session,
  tree: QueryTree,
  whole: QueryText,
  planWords: (words: QueryText) => QueryPlan,
): QueryPlan {
  const wanted: QueryPlan[] = [];
  const criteria: Criterion[] = [];
  const warnings: string[] = [];
  const hitsOf = (node: QueryTree, negated: boolean): Hits => {
    switch (node.kind) {
      case 'all':
        return intersection(node.parts.map((part) => hitsOf(part, negated)));
      case 'any':
        return union(node.parts.map((part) => hitsOf(part, negated)));
      case 'not':
        return complement(hitsOf(node.part, !negated));
      case 'pattern':
        return withPattern(session, node.pattern);
      case 'filter':
        criteria.push({ ...node.criterion, negated });
        return planFilter(session, [[node.criterion]]);
      case 'words': {
        const planned = planWords(parseQueryText(session.schema, node.text));
        if (!negated) wanted.push(planned);
        warnings.push(...planned.text.warnings);
        return planned.plan.hits;
      }
    }
  };
  const hits = hitsOf(tree, false);
  const [texts, plans] = [wanted.map(({ text }) => text), wanted.map(({ plan }) => plan)];
  const exact = plans.length === 1 ? (plans[0]?.exact ?? []) : [anyOf(plans.flatMap((plan) => plan.exact))];
  return {
    text: {
      ...whole,
      name: texts.flatMap(({ name }) => name || []).join(' '),
      words: texts.flatMap(({ words }) => words),
      phrases: texts.flatMap(({ phrases }) => phrases),
      criteria,
      warnings,
    },
    plan: {
      hits,
      exact: [nameKeys(whole.typed).verbatim, ...exact],
      levels: byBoost(plans.flatMap(({ levels }) => levels)),
      references: plans.flatMap(({ references }) => references),
    },
    narrowing: EVERYTHING,
    hasOperators: true,
    termGroups: wanted.flatMap(({ termGroups }) => termGroups),
  };
}

/** The letters before the first wildcard are looked up. Unless they are all of the pattern, each document found is then read. */
function withPattern(session: Session, pattern: string): Hits {
  const { channels } = session.schema;
  const [, start = '', rest] = /^([a-z\d]*)(.*)$/s.exec(fold(pattern)) ?? [];
  const marks = channels.filter(({ searched, prefixes }) => searched && !prefixes).map(({ mark }) => mark);
  const match = start === '' ? EVERYTHING : anyOf(marks.map((mark) => prefixPhrase([mark + start])));
  if (start !== '' && rest === '*') return matching(match);
  return { match, conditions: [{ kind: 'pattern', pattern }] };
}
