import { didYouMean, Failure, quote } from '#base/errors';
import { unknownEntityType, type Model } from '#model/registry';
import type { ChangeQuery } from '#storage/postgres';

/** A filter with a mistyped name would match nothing, and look like a quiet catalog. */
export function requireKnownNames(
  model: Model,
  { entityType, aspectName }: Pick<ChangeQuery, 'entityType' | 'aspectName'>,
): void {
  if (entityType !== undefined && !model.entity(entityType))
    throw new Failure('invalid', unknownEntityType(model, entityType));
  if (aspectName !== undefined && !model.aspects.has(aspectName)) {
    throw new Failure(
      'invalid',
      `there is no aspect ${quote(aspectName)}.${didYouMean(aspectName, model.aspects.keys())}`,
    );
  }
}
