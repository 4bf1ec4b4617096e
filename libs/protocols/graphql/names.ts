const TYPE_NAMES: Readonly<Record<string, string>> = {
  corpuser: 'CorpUser',
  query: 'QueryEntity',
  entityType: 'EntityTypeEntity',
};

/** The `EntityType` of a reference to a type that the model lacks. */
export const OTHER = 'OTHER';

/** The object type of an entity type, spelled as DataHub spells it: `Dataset`, `CorpUser`, `MLModel`. */
export function entityTypeName(entityType: string): string {
  const special = Object.hasOwn(TYPE_NAMES, entityType) ? TYPE_NAMES[entityType] : undefined;
  return special ?? capitalise(entityType.replace(/^ml(?=[A-Z])/, 'ML'));
}

/** The `EntityType` value of an entity type, spelled as DataHub spells it: `DATA_JOB`, `CORP_USER`, `MLMODEL_GROUP`. */
export function entityTypeSymbol(entityType: string): string {
  if (entityType === 'corpuser') return 'CORP_USER';
  const words = legalName(entityType).replace(/[A-Z]/g, '_$&').toUpperCase();
  return words.replace(/^DATA_HUB_/, '').replace(/^ML_/, 'ML');
}

export function capitalise(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** PDL allows names that GraphQL does not, such as `on-call` and `__id`. */
export function legalName(name: string): string {
  return name.replace(/\W/g, '_').replace(/^_{2,}|^(?=\d)/, '_');
}

/** The first candidate that is free, or else the last one with a number. */
export function freeName(taken: { has(name: string): boolean }, ...candidates: string[]): string {
  const legal = candidates.map(legalName);
  let name = legal.find((candidate) => !taken.has(candidate));
  for (let number = 2; name === undefined || taken.has(name); number++) name = `${legal.at(-1)}${number}`;
  return name;
}
