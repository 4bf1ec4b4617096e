import type { CheckDefinition } from '#model/registry';
import type { BoundModel } from '#core/catalog';
import type { BoundPlugin } from '#core/plugin-sdk';
import { entityTypeNamed } from '../field-names.js';
import { parseQueryText } from '../query-text.js';
import { parseQueryTree } from '../query-tree.js';
import { ENTITY_TYPE, searchSchema, type SearchSchema } from '../search-schema.js';

/** The entity types that a check's `for` can match. Nothing if it names none, and so may match any. */
export function typesCheckedBy(schema: SearchSchema, check: CheckDefinition): string[] | undefined {
  const tree = parseQueryTree(schema, { text: check.for });
  const required = tree
    ? (tree.kind === 'all' ? tree.parts : []).flatMap((part) => (part.kind === 'filter' ? part.criterion : []))
    : parseQueryText(schema, check.for).criteria;
  const types = required
    .filter(({ field, negated, condition }) => field === ENTITY_TYPE && !negated && /^I?EQUAL$/.test(condition))
    .flatMap(({ values }) => values.flatMap((value) => entityTypeNamed(schema, value) ?? []));
  return types.length > 0 ? types : undefined;
}

/** Those that run as an entity is indexed. A check that is two searches is answered when a query asks. */
export function codeChecksOf({ model, plugins }: BoundModel, entityType: string): BoundPlugin<'check'>[] {
  return plugins.matching('check', { entityType, aspectName: '*' }).filter(({ entry: { file, check } }) => {
    if (file === undefined || !check) return false;
    return typesCheckedBy(searchSchema(model), check)?.includes(entityType) ?? true;
  });
}
