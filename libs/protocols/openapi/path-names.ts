import { didYouMean, Failure, quote } from '#base/errors';
import { unknownAspect, type AspectSpec, type EntitySpec, type Model } from '#model/registry';
import type { Catalog } from '#core/catalog';

/** Names in these routes match in any case, because the document spells its paths in lower case. */
export function entityNamed(model: Model, name: string): EntitySpec {
  const entity = model.entity(name);
  if (entity) return entity;
  const hint = didYouMean(name, model.entities.keys());
  throw new Failure('invalid', `unknown entity type ${quote(name)}.${hint} Load a model that has it with --models.`);
}

export function findAspect({ aspects }: EntitySpec, name: string): AspectSpec | undefined {
  const lower = name.toLowerCase();
  return aspects.get(name) ?? [...aspects.values()].find((aspect) => aspect.name.toLowerCase() === lower);
}

export function aspectNamed(entity: EntitySpec, name: string): AspectSpec {
  const aspect = findAspect(entity, name);
  if (aspect) return aspect;
  throw new Failure('invalid', unknownAspect(entity, name));
}

/** The normalised URN. Throws unless it is of the entity type that the path names. */
export function locateIn(catalog: Catalog, entity: EntitySpec, text: string): string {
  const located = catalog.locate(text);
  if (located.entity.name === entity.name) return located.urn;
  throw new Failure('invalid', `${quote(text)} is a ${located.entity.name}, but the path is for ${entity.name}`);
}
