import { Kind, type DocumentNode, type FieldNode, type SelectionSetNode } from 'graphql';
import { Failure } from '#base/errors';
import { groupBy } from '#base/multimap';

export const MAX_DEPTH = 20;
/** At one place of the reply, from all the fields and fragments that merge there. */
export const MAX_SELECTIONS = 2000;
/** Of checking one document: about a second. */
const MAX_STEPS = 2_200_000;
const STEPS_PER_SELECTION = 20;

/**
 * Refuses a document that nests too deep or would take too long to validate. Validation compares each pair of fragments that
 * meet at one place, and each pair of fields with one name there. This runs first, so it must end on cycles of fragments too.
 */
export function checkSize({ definitions }: DocumentNode): void {
  const fragments = new Map(
    definitions.flatMap((each) => (each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each]] : [])),
  );
  const visited = new Set<SelectionSetNode>();
  let steps = 0;

  function visitPlace(sets: SelectionSetNode[], depth: number): void {
    if (sets.length === 0) return;
    if (depth > MAX_DEPTH) throw tooLarge(`the query nests deeper than the limit of ${MAX_DEPTH} fields`);
    const fields: FieldNode[] = [];
    let selections = 0;
    // An array's iterator also yields what is added on the way.
    for (const set of sets) {
      visited.add(set);
      selections += set.selections.length;
      if (selections > MAX_SELECTIONS)
        throw tooLarge(
          `with its fragments spread, one level of the query is over the limit of ${MAX_SELECTIONS} selections`,
        );
      for (const selection of set.selections) {
        if (selection.kind === Kind.FIELD) fields.push(selection);
        else {
          const fragment = selection.kind === Kind.FRAGMENT_SPREAD ? fragments.get(selection.name.value) : selection;
          if (fragment) sets.push(fragment.selectionSet);
        }
      }
    }
    const alike = [...groupBy(fields, ({ alias, name }) => (alias ?? name).value).values()];
    const pairs = alike.reduce((sum, { length }) => sum + pairsOf(length), pairsOf(selections - fields.length));
    steps += selections * STEPS_PER_SELECTION + pairs;
    if (steps > MAX_STEPS)
      throw tooLarge('with its fragments spread, the query takes too long to check: repeat fewer fields and fragments');
    for (const group of alike)
      visitPlace(
        group.flatMap(({ selectionSet }) => selectionSet ?? []),
        depth + 1,
      );
  }

  for (const each of definitions) if (each.kind === Kind.OPERATION_DEFINITION) visitPlace([each.selectionSet], 1);
  for (const each of definitions)
    if (each.kind === Kind.FRAGMENT_DEFINITION && !visited.has(each.selectionSet)) visitPlace([each.selectionSet], 1);
}

function pairsOf(count: number): number {
  return (count * (count - 1)) / 2;
}

function tooLarge(message: string): Failure {
  return new Failure('tooLarge', message);
}
