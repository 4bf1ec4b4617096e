import type { JsonObject } from '#base/json';
import { decodeUrnPart, partsOf } from '#base/urn';
import type { AspectSpec, EntitySpec } from '#model/registry';

/** Only `datasetProperties` and its like describe these types, whatever a custom model adds to them. */
const BUILT_IN =
  /^(dataset|container|chart|dashboard|data(Job|Flow)|corp(user|Group)|tag|glossary(Term|Node)|domain|mlModel|assertion|query)$/;

/** Terms and their groups call it a definition, and users write about themselves. */
const DESCRIPTION_FIELDS = new Map([
  ['glossaryTermInfo', 'definition'],
  ['glossaryNodeInfo', 'definition'],
  ['corpUserEditableInfo', 'aboutMe'],
]);

/** Those of the aspects that may hold the description. In other types any may, and those named like `sloInfo` come first. */
export function describingAspects(entityType: string, aspects: readonly string[]): string[] {
  const isMain = (aspect: string): number => Number(/(Info|Properties)$/.test(aspect));
  const describing = BUILT_IN.test(entityType)
    ? new RegExp(`^(editable)?${entityType}(Editable)?(Info|Properties)$`, 'i')
    : undefined;
  return aspects
    .filter((aspect) => describing?.test(aspect) ?? true)
    .sort((a, b) => isMain(b) - isMain(a) || (a < b ? -1 : 1));
}

export function descriptionFieldOf(aspect: string): string {
  return DESCRIPTION_FIELDS.get(aspect) ?? 'description';
}

/** Whether the aspect is for what people write over their sources' words. */
export function isEditable(aspect: string): boolean {
  return /^editable|EditableInfo$/.test(aspect);
}

/** Where a person's description goes: in the aspect that is for people; else, as for a tag, in the one shown or the main one. */
export function descriptionAspectOf(entity: EntitySpec, shown?: string): string | undefined {
  const withField = [...entity.aspects.values()]
    .filter(({ name, record }) => record.fields.some((field) => field.name === descriptionFieldOf(name)))
    .map(({ name }) => name);
  const aspects = describingAspects(entity.name, withField);
  return aspects.find(isEditable) ?? aspects.find((name) => name === shown) ?? aspects[0];
}

/** What a first description must come with: connectors assign tags and terms that they never define. */
export function requiredBesideDescription(aspect: AspectSpec | undefined, urn: string): JsonObject {
  const defaults = { name: decodeUrnPart(partsOf(urn).join()), termSource: 'INTERNAL' };
  return Object.fromEntries(Object.entries(defaults).filter(([field]) => isRequired(aspect, field)));
}

export function isRequired(aspect: AspectSpec | undefined, fieldName: string): boolean {
  return aspect?.record.fields.some(({ name, optional }) => name === fieldName && !optional) ?? false;
}
