import { getOwn, isJsonObject, type Json, type JsonObject } from '#base/json';
import type { Type } from '#model/pdl';
import type { AspectSpec, Model } from '#model/registry';

/**
 * An aspect without its `@Relationship` references to a URN. What cannot be without the reference goes too: an owner entry
 * goes with its user. Undefined if that is the whole aspect.
 */
export function withoutReference(
  model: Model,
  aspect: AspectSpec,
  value: JsonObject,
  urn: string,
): JsonObject | undefined {
  function prune(held: Json, type: Type, [step, ...rest]: readonly string[]): Json | undefined {
    if (step === undefined) return held === urn ? undefined : held;
    const resolved = model.resolve(type);
    if (resolved.kind === 'array' && Array.isArray(held))
      return held.map((item) => prune(item, resolved.items, rest)).filter((item) => item !== undefined);
    if (!isJsonObject(held)) return held;
    if (resolved.kind === 'map')
      return withEntries(held, (key, item) =>
        step === '$key' ? (key === urn ? undefined : item) : prune(item, resolved.values, rest),
      );

    const field = resolved.kind === 'record' ? resolved.fields.find(({ name }) => name === step) : undefined;
    const member = resolved.kind === 'union' ? resolved.members.find(({ key }) => key === step) : undefined;
    const [inner, innerType] = [getOwn(held, step), (field ?? member)?.type];
    if (inner === undefined || !innerType) return held;
    const pruned = prune(inner, innerType, rest);
    if (pruned === undefined && !field?.optional && field?.default === undefined) return undefined;
    return withEntries(held, (key, item) => (key === step ? pruned : item));
  }

  const root: Type = { kind: 'reference', name: aspect.record.name };
  const left = aspect.relationships.reduce<Json | undefined>(
    (held, { path }) => held && prune(held, root, path),
    value,
  );
  return isJsonObject(left) ? left : undefined;
}

function withEntries(object: JsonObject, change: (key: string, item: Json) => Json | undefined): JsonObject {
  const entries = Object.entries(object).map(([key, item]) => [key, change(key, item ?? null)] as const);
  return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
}
