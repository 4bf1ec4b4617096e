import { entityTypeOf, formatUrn, partsOf } from '#core/plugin-sdk';

const KEYED_BY_PLATFORM = new Set(['dataset', 'mlModel', 'mlModelGroup', 'mlModelDeployment', 'mlFeatureTable']);
const KEYED_BY_TOOL = new Set(['chart', 'dashboard', 'dataFlow']);

/** The URN of the data platform that an entity's key names, for the entity types whose key names one. */
export function platformOf(urn: string): string | undefined {
  const entityType = entityTypeOf(urn);
  const [first, second] = partsOf(urn);
  if (first === undefined) return undefined;
  if (KEYED_BY_PLATFORM.has(entityType)) return first;
  if (KEYED_BY_TOOL.has(entityType)) return platformNamed(first);
  if (entityType === 'dataProcess' && second !== undefined) return platformNamed(second);
  return entityType === 'dataJob' ? platformOf(first) : undefined;
}

function platformNamed(tool: string): string {
  return formatUrn('dataPlatform', [tool.toLowerCase()]);
}
