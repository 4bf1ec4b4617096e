import { Kind, type DocumentNode, type SelectionSetNode } from 'graphql';
import { Failure } from '#base/errors';

export const MAX_DEPTH = 20;
export const MAX_SELECTIONS = 2000;

/**
 * Refuses a document that nests too deep or selects too much, counting a fragment each time that it is spread. It runs
 * before validation, whose time grows with the square of the fields, and so it must end on cycles of fragments too.
 */
export function checkSize({ definitions }: DocumentNode): void {
  const fragments = new Map(
    definitions.flatMap((each) => (each.kind === Kind.FRAGMENT_DEFINITION ? [[each.name.value, each]] : [])),
  );
  const visited = new Set<SelectionSetNode>();
  let selections = 0;

  function visit(set: SelectionSetNode | undefined, depth: number): void {
    if (!set) return;
    if (depth > MAX_DEPTH)
      throw new Failure('tooLarge', `the query nests deeper than the limit of ${MAX_DEPTH} fields`);
    visited.add(set);
    for (const selection of set.selections) {
      if (++selections > MAX_SELECTIONS)
        throw new Failure(
          'tooLarge',
          `with its fragments spread, the query is over the limit of ${MAX_SELECTIONS} selections`,
        );
      if (selection.kind === Kind.FRAGMENT_SPREAD) visit(fragments.get(selection.name.value)?.selectionSet, depth);
      else visit(selection.selectionSet, selection.kind === Kind.FIELD ? depth + 1 : depth);
    }
  }

  for (const each of definitions) if (each.kind === Kind.OPERATION_DEFINITION) visit(each.selectionSet, 1);
  for (const each of definitions)
    if (each.kind === Kind.FRAGMENT_DEFINITION && !visited.has(each.selectionSet)) visit(each.selectionSet, 1);
}
