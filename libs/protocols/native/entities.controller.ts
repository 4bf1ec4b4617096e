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
      const all = asOf ? await past.entityAsOf(principal, urn, asOf) : await catalog.entity(principal, urn);
      if (all.length === 0) throw new Failure('notFound', `${urn} ${asOf ? 'did not exist then' : 'does not exist'}`);
      const wanted = all
        .filter(({ aspectName }) => names?.includes(aspectName) ?? true)
        .sort((a, b) => (a.aspectName < b.aspectName ? -1 : 1));
      const aspects = Object.fromEntries(wanted.map((aspect) => [aspect.aspectName, bodyOf(aspect)]));
      return { urn, entityType: entity.name, aspects };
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

function bodyOf({ value, version, sequence, time, actor, systemMetadata }: ReadAspect): AspectReply {
  return { value, version, sequence, time, actor, systemMetadata: parseStored(systemMetadata) };
}
