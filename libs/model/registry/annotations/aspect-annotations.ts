import type { AspectSpec, RelationshipField, UrnRule } from '../model.js';
import type { TypeIndex } from '../type-index.js';
import { LeafFinder, type AnnotatedLeaf, type FaultListener } from './leaf-finder.js';
import { leafAt, stepsAlong } from './leaf.js';
import { stringOption, stringsOption } from './options.js';
import { searchFieldsOf } from './search-fields.js';

export type AspectAnnotations = Pick<AspectSpec, 'searchFields' | 'relationships' | 'urnRules'>;

/** Makes a reader of what the annotations in and below a record say. */
export function annotationReader(types: TypeIndex, onFault: FaultListener): (recordName: string) => AspectAnnotations {
  const searchable = new LeafFinder(types, 'Searchable', onFault);
  const embedded = new LeafFinder(types, 'SearchableRef', onFault);
  const related = new LeafFinder(types, 'Relationship', onFault);
  const validated = new LeafFinder(types, 'UrnValidation', onFault, false);
  return (recordName) => ({
    searchFields: searchFieldsOf([...searchable.leavesOf(recordName), ...embedded.leavesOf(recordName)], onFault),
    relationships: related
      .leavesOf(recordName)
      .flatMap((leaf) => relationshipOf(leaf, recordName, types, onFault) ?? []),
    urnRules: validated.leavesOf(recordName).map(urnRuleOf),
  });
}

function relationshipOf(
  { steps, type, annotation, site }: AnnotatedLeaf,
  recordName: string,
  types: TypeIndex,
  onFault: FaultListener,
): RelationshipField | undefined {
  const name = stringOption(annotation.name);
  if (!name || type.kind !== 'string') {
    onFault(site, name ? '@Relationship can only go on a URN' : '@Relationship needs a "name"');
    return undefined;
  }
  const viaPath = stringOption(annotation.via)?.split('/').filter(Boolean);
  const via = viaPath && stepsAlong(types, { kind: 'reference', name: recordName }, viaPath);
  return {
    ...leafAt(steps),
    name,
    entityTypes: stringsOption(annotation.entityTypes),
    isLineage: annotation.isLineage === true,
    isUpstream: annotation.isUpstream !== false,
    ...(via && { via: leafAt(via) }),
  };
}

function urnRuleOf({ steps, annotation }: AnnotatedLeaf): UrnRule {
  return {
    ...leafAt(steps),
    strict: annotation.strict !== false,
    exist: annotation.exist !== false,
    entityTypes: stringsOption(annotation.entityTypes),
  };
}
