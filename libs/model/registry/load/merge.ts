import { didYouMean, quote } from '#base/errors';
import { link, located, ModelError, reachableFrom, type Declaration, type Location, type Schemas } from '#model/pdl';
import { aspectHeader } from '../annotations/aspect-header.js';
import type { EntityDefinition, ModelDefinition } from '../model.js';
import { keepDetail } from './avro-detail.js';
import { isAvro, type Layer, type LocatedEntity } from './layer.js';

export interface Merged extends Pick<ModelDefinition, 'types' | 'entities' | 'aspects'> {
  readonly schemas: Schemas;
  /** The layer whose declaration of each type is in force. */
  readonly origins: ReadonlyMap<string, Layer>;
}

const ASPECT_NAME = /^[A-Za-z]\w{0,99}$/;

/**
 * Lays registries over each other: a later type or aspect replaces one of its name, and an entity gains aspects.
 * Of the layers in `base`, only the types that something uses have to be whole.
 */
export function mergeLayers(layers: readonly Layer[], base: readonly Layer[]): Merged {
  const declarations = new Map<string, Declaration>();
  const origins = new Map<string, Layer>();
  for (const layer of layers) {
    const earlier = new Map(declarations);
    for (const [name, declaration] of layer.declarations) {
      const detailed = isAvro(declaration.location.file) ? keepDetail(declaration, earlier) : declaration;
      declarations.set(name, base.includes(layer) ? keepAspect(detailed, earlier.get(name)) : detailed);
      origins.set(name, layer);
    }
  }
  const faults: string[] = [];
  const fault = (location: Location, message: string): void => void faults.push(located(location, message));
  const aspects = aspectsOf(layers, declarations, origins, fault);
  const custom = [...origins].filter(([, layer]) => !base.includes(layer)).map(([name]) => name);
  const schemas = link(declarations, [...aspects.values(), ...custom]);
  // DataHub's model may give a built-in aspect's record another aspect name, which leaves the built-in name without one.
  const isTakenOver = base.some(({ source }) => !source.builtIn);
  const entries = layers.flatMap(({ source, entities }) =>
    isTakenOver && source.builtIn
      ? entities.map((entity) => ({ ...entity, aspects: entity.aspects.filter((name) => aspects.has(name)) }))
      : entities,
  );
  const entities = entitiesOf(entries, aspects, fault);
  if (faults.length > 0) throw new ModelError(faults);
  const types = reachableFrom(aspects.values(), schemas.types).sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    types,
    entities,
    aspects: Object.fromEntries([...aspects].sort(([a], [b]) => (a < b ? -1 : 1))),
    schemas,
    origins,
  };
}

/** A record may be an aspect in one version of DataHub's model and not in another. Clients still write it. */
function keepAspect(declaration: Declaration, replaced: Declaration | undefined): Declaration {
  const { type } = declaration;
  const header = replaced?.type.properties?.Aspect;
  if (header === undefined || type.kind !== 'record' || type.properties?.Aspect !== undefined) return declaration;
  return { ...declaration, type: { ...type, properties: { ...type.properties, Aspect: header } } };
}

type Fault = (location: Location, message: string) => void;

/** The name of each aspect's record. */
function aspectsOf(
  layers: readonly Layer[],
  declarations: ReadonlyMap<string, Declaration>,
  origins: ReadonlyMap<string, Layer>,
  fault: Fault,
): Map<string, string> {
  const aspects = new Map<string, string>();
  for (const layer of layers) {
    for (const { type, location } of declarations.values()) {
      if (type.properties?.Aspect === undefined || origins.get(type.name) !== layer) continue;
      const { name } = aspectHeader(type);
      if (type.kind !== 'record') fault(location, 'only a record can be an @Aspect');
      else if (typeof name !== 'string' || !ASPECT_NAME.test(name))
        fault(location, '@Aspect needs a "name" of up to 100 letters, digits and _');
      else if (origins.get(aspects.get(name) ?? '') === layer)
        fault(location, `${aspects.get(name)} is already the aspect "${name}"`);
      else aspects.set(name, type.name);
    }
  }
  return aspects;
}

function entitiesOf(
  entries: readonly LocatedEntity[],
  aspects: ReadonlyMap<string, string>,
  fault: Fault,
): EntityDefinition[] {
  const entities = new Map<string, EntityDefinition>();
  // Those that state a key go first, so that one registry can extend another's entity whatever their order.
  for (const entry of [
    ...entries.filter(({ keyAspect }) => keyAspect),
    ...entries.filter(({ keyAspect }) => !keyAspect),
  ]) {
    checkAspectNames(entry, aspects, fault);
    const earlier = entities.get(entry.name.toLowerCase());
    const keyAspect = earlier?.keyAspect ?? entry.keyAspect;
    if (!keyAspect) {
      const names = [...entities.values()].map(({ name }) => name);
      fault(
        entry.locate('name'),
        `"${entry.name}" is a new entity type, so it needs a keyAspect.${didYouMean(entry.name, names)}`,
      );
      continue;
    }
    if (entry.keyAspect && entry.keyAspect !== keyAspect)
      fault(entry.locate('keyAspect'), `the key aspect of ${entry.name} is ${keyAspect}, and cannot change`);
    const [doc, category] = [entry.doc ?? earlier?.doc, entry.category ?? earlier?.category];
    entities.set(entry.name.toLowerCase(), {
      name: earlier?.name ?? entry.name,
      ...(doc !== undefined && { doc }),
      ...(category !== undefined && { category }),
      keyAspect,
      aspects: [...new Set([...(earlier?.aspects ?? []), ...entry.aspects])].filter((name) => name !== keyAspect),
    });
  }
  return [...entities.values()];
}

function checkAspectNames(entry: LocatedEntity, aspects: ReadonlyMap<string, string>, fault: Fault): void {
  const check = (name: string, ...path: PropertyKey[]): void => {
    if (!aspects.has(name))
      fault(entry.locate(...path), `no record has the @Aspect name ${quote(name)}.${didYouMean(name, aspects.keys())}`);
  };
  if (entry.keyAspect) check(entry.keyAspect, 'keyAspect');
  entry.aspects.forEach((name, at) => {
    check(name, 'aspects', at);
    if (entry.aspects.indexOf(name) < at)
      fault(entry.locate('aspects', at), `${entry.name} lists the aspect ${quote(name)} twice`);
  });
}
