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
