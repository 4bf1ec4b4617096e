import { parseUrn } from '#base/urn';
import type { Column } from '../registry/entity-view.js';
import { guessName } from '../ui/names.js';

/** The tags, terms and properties of a column, and the entities that are values of those properties. */
export function labelUrnsOf({ tags, terms, structuredProperties }: Column): string[] {
  const values = structuredProperties.flatMap(({ values }) => values.map(String));
  return [...[...tags, ...terms, ...structuredProperties].map(({ urn }) => urn), ...values.filter(isUrn)];
}

/** What "Find a column" looks through beside the path: all that its row shows. `names` has the labels' names, by URN. */
export function findableText(column: Column, names: ReadonlyMap<string, string> | undefined): string {
  return [
    column.description?.text,
    ...column.documentation.map(({ text }) => text),
    ...labelUrnsOf(column).map((urn) => names?.get(urn) || guessName(urn)),
    ...column.structuredProperties.flatMap(({ values }) => values.map(String).filter((value) => !isUrn(value))),
  ].join('\n');
}

function isUrn(text: string): boolean {
  return parseUrn(text).ok;
}
