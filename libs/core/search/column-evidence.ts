import type { Criterion } from '#core/catalog';
import { COLUMN_LABELS, URN, widened, type ColumnLabel, type Fields } from '#core/indexing';
import { columnEntityLabels, columnsOf } from './column-entities.js';
import { predicateOf } from './conditions.js';
import { COLUMN_LABEL_FIELDS, urnHasTerms } from './labels.js';
import { statedRule } from './rules.js';
import type { Selected } from './selection.js';
import type { Session } from './session.js';

const LABEL_TYPES = new Map([
  ['tags', 'urn:li:tag:'],
  ['glossaryTerms', 'urn:li:glossaryTerm:'],
]);

/** For a result, the columns that carry a tag or a term that the query asks for. */
export function columnEvidence(
  session: Session,
  selected: Selected,
  filter: readonly Criterion[],
): (fields: Fields) => ColumnLabel[] {
  const tests = labelTests(session, selected, filter);
  if (tests.length === 0) return () => [];
  return (fields) => {
    const inSchema = (fields.get(COLUMN_LABELS) ?? []).map((text) => JSON.parse(text) as ColumnLabel);
    const ofThis = columnsOf(fields.get(URN) ?? []);
    const onEntities = COLUMN_LABEL_FIELDS.flatMap((field) =>
      [...columnEntityLabels(session, field, ofThis).values()].flat(),
    );
    const wanted = [...inSchema, ...onEntities].filter(({ label }) => tests.some((test) => test(label)));
    return [...new Map(wanted.map((column) => [`${column.label} ${column.name}`, column])).values()];
  };
}

function labelTests(
  session: Session,
  { text, plan, termGroups }: Selected,
  filter: readonly Criterion[],
): ((label: string) => boolean)[] {
  const checks = [...filter, ...text.criteria]
    .map((criterion) => statedRule(session, criterion))
    .flatMap(({ checks, negated }) => (negated ? [] : checks));
  const byFilter = [...LABEL_TYPES].flatMap(([field, prefix]) =>
    checks
      .filter((check) => widened(field).slice(1).includes(check.field.name))
      .map(predicateOf)
      .map((holds) => (label: string) => label.startsWith(prefix) && holds([label])),
  );
  const byText = (label: string): boolean =>
    plan.references.includes(label) || termGroups.some((terms) => urnHasTerms(label, terms));
  return text.name === '' ? byFilter : [...byFilter, byText];
}
