import { Failure } from '#base/errors';
import { parseStored } from '#base/json';
import type { AspectReply } from '#core/api';
import { Catalog, Past, requireVersion, type ReadAspect } from '#core/catalog';
import { KeyRead } from '#server/http';
import { controller } from './controller.js';

export const EntitiesController = controller(
  { catalog: Catalog, past: Past },
  {
    async 'GET /api/v1/entities/:urn'({ principal, input }, { catalog, past }) {
      const { asOf, aspect: names } = input;
      const { urn, entity } = catalog.locate(input.urn);
      for (const name of names ?? []) catalog.aspectOf(entity, name);
      const missing = (): Failure =>
        new Failure('notFound', `${urn} ${asOf ? 'did not exist then' : 'does not exist'}`);
      if (input.sources) {
        const found = await past.entityWithSources(principal, urn, { asOf, names });
        if (!found) throw missing();
        const sources = byName(found, ({ items }) => items);
        return { urn, entityType: entity.name, aspects: byName(found, bodyOf), sources };
      }
      const all = asOf ? await past.entityAsOf(principal, urn, asOf) : await catalog.entity(principal, urn);
      if (all.length === 0) throw missing();
      const wanted = all.filter(({ aspectName }) => names?.includes(aspectName) ?? true);
      return { urn, entityType: entity.name, aspects: byName(wanted, bodyOf) };
    },

    async 'GET /api/v1/entities/:urn/aspects/:aspect'({ principal, input }, { catalog, past }) {
      const { urn, entity } = catalog.locate(input.urn);
      const { name } = catalog.aspectOf(entity, input.aspect);
      return bodyOf(await requireVersion({ catalog, past }, principal, urn, name, input.version));
    },

    async 'GET /api/v1/entities/:urn/timeseries/:aspect'({ principal, input }, { catalog }) {
      return { points: (await catalog.points(principal, { ...input, aspectName: input.aspect })).map(bodyOf) };
    },
  },
  { facts: KeyRead() },
);

function byName<Aspect extends ReadAspect, Shown>(
  aspects: readonly Aspect[],
  show: (aspect: Aspect) => Shown,
): Record<string, Shown> {
  const sorted = aspects.toSorted((a, b) => (a.aspectName < b.aspectName ? -1 : 1));
  return Object.fromEntries(sorted.map((aspect) => [aspect.aspectName, show(aspect)]));
}

function bodyOf({ value, version, sequence, time, actor, systemMetadata }: ReadAspect): AspectReply {
  return { value, version, sequence, time, actor, systemMetadata: parseStored(systemMetadata) };
}
