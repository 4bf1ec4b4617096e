import { columnName } from '#base/columns';
import { countedWith } from '#base/plurals';
import { decodeUrnPart, entityTypeOf, partsOf } from '#base/urn';

const ACRONYMS = /\b(ml|id|url|urn|sql|sla|slo|json|api|db)(s?)\b/g;

/** `mlModelGroup` and `TECHNICAL_OWNER` as words: "ML model group", "Technical owner". */
export function words(identifier: string): string {
  const text = identifier
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replace(/_+/g, ' ')
    .trim()
    .toLowerCase()
    .replace(ACRONYMS, (_all, acronym: string, plural: string) => acronym.toUpperCase() + plural);
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const counted = countedWith((count) => count.toLocaleString());

/** The environment in the key of a dataset, a model or a pipeline, and of a pipeline's job. */
export function environmentOf(urn: string): string | undefined {
  const [first = '', , third] = partsOf(urn);
  if (entityTypeOf(urn) === 'dataJob') return environmentOf(first);
  return entityTypeOf(urn) === 'dataFlow' || entityTypeOf(first) === 'dataPlatform' ? third : undefined;
}

/** A name from the URN alone. */
export function guessName(urn: string): string {
  const parts = partsOf(urn);
  const part = (parts.length === 3 ? parts[1] : parts.at(-1)) ?? urn;
  return entityTypeOf(urn) === 'schemaField' ? columnName(part) : decodeUrnPart(part);
}

/** What follows the last dot, or all of it. */
export function lastStep(path: string): string {
  return path.slice(path.lastIndexOf('.') + 1);
}

/** A generated id tells a reader nothing, so enough of it stays to tell two apart. */
export function withoutHash(name: string): string {
  return name.replace(/([\da-f]{8})[\da-f]{24,}$/, '$1…');
}

/** Two letters for a name: "Power BI" is PB, and "Kafka" is Ka. */
export function monogram(name: string): string {
  const [first = '', second] = name.split(/[\s_-]+/).filter(Boolean);
  const [initial = '', next = ''] = first;
  return initial.toUpperCase() + (second ? ([...second][0] ?? '').toUpperCase() : next);
}

/** The last two steps of a long qualified name. A short ending after a dot is more likely a file's extension. */
export function splitName(name: string): { own: string; parent?: string } {
  const steps = name.split(name.includes('/') ? '/' : '.');
  const own = steps.at(-1) ?? name;
  return name.length > 20 && own.length > 3 && !name.includes(' ') ? { own, parent: steps.at(-2) } : { own: name };
}
