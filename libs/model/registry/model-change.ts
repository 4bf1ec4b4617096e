import { stringifyJson } from '#base/json';
import { located, reachableFrom, startOf, type Location } from '#model/pdl';
import { describeIncompatibility, incompatibilities, removedAspects, type EntityAspect } from './compatibility.js';
import type { LoadedModel } from './load/load-model.js';
import type { AspectSpec, Model } from './model.js';

/** What it takes to go from one model to the next. Each reason starts with its place in the new model's files. */
export interface ModelChange {
  /** Incompatible changes to custom schemas. These are never allowed. */
  readonly refusals: readonly string[];
  /** Incompatible changes to the base model. Stored data decides about these, through the two lists below. */
  readonly baseBreaks: readonly string[];
  /** Allowed only if nothing is stored there. */
  readonly mustBeEmpty: readonly (EntityAspect & { readonly reason: string })[];
  /** Aspects that the base model redefines. Allowed if each stored value fits the new schema. */
  readonly mustFit: readonly { readonly aspect: AspectSpec; readonly location: Location }[];
}

/** `after` is `loaded`, compiled. */
export function judgeChange(before: Model, after: Model, loaded: LoadedModel): ModelChange {
  const refusals: string[] = [];
  const baseBreaks: string[] = [];
  const mustBeEmpty = removedAspects(before, after).map((removed) => ({
    ...removed,
    reason: describeRemoval(removed, loaded),
  }));
  for (const change of incompatibilities(before, after)) {
    const { aspectName, site } = change;
    const reason = located(loaded.locate(site), describeIncompatibility(change));
    const isBase = loaded.isBaseType(site.typeName);
    (isBase ? baseBreaks : refusals).push(reason);
    if (isBase && change.breaksEveryValue) {
      const holders = [...before.entities.values()].filter(({ aspects }) => aspects.has(aspectName));
      mustBeEmpty.push(...holders.map(({ name }) => ({ entityName: name, aspectName, reason })));
    }
  }
  const [old, next] = [baseShapes(before, loaded), baseShapes(after, loaded)];
  const mustFit = [...after.aspects.values()]
    .filter(({ name }) => old.has(name) && old.get(name) !== next.get(name))
    .map((aspect) => ({ aspect, location: loaded.locate({ typeName: aspect.record.name }) }));
  return { refusals, baseBreaks, mustBeEmpty, mustFit };
}

function describeRemoval({ entityName, aspectName }: EntityAspect, { registries }: LoadedModel): string {
  const reason = `${entityName} no longer has the aspect ${aspectName}`;
  const custom = registries.filter(({ builtIn }) => !builtIn);
  const registry =
    custom.find(({ aspects }) => aspects.includes(aspectName)) ??
    custom.find(({ entities }) => entities.includes(entityName));
  return registry ? located(registry.locateEntity(entityName) ?? startOf(registry.path), reason) : reason;
}

/** For each aspect, a text that changes when a base type in it does. Docs do not count. */
function baseShapes({ definition }: Model, loaded: LoadedModel): Map<string, string> {
  const types = new Map(definition.types.map((type) => [type.name, type]));
  return new Map(
    Object.entries(definition.aspects).map(([name, recordName]) => {
      const base = reachableFrom([recordName], types).filter((type) => loaded.isBaseType(type.name));
      return [name, stringifyJson(base).replace(/,"doc":"[^"\\]*(?:\\.[^"\\]*)*"/g, '')];
    }),
  );
}
