import type { IdleEntities } from '#core/catalog';
import type { CurrentAspects } from '#storage/postgres';

export function localIdleEntities(current: CurrentAspects): IdleEntities {
  return {
    async page(principal, { urnPrefix, aspectName, before, after = urnPrefix }) {
      const written = await current.writeTimes(urnPrefix, aspectName, after);
      const idle = written.filter(({ urn, time }) => time !== null && time < before && principal.can('READ', urn));
      return { urns: idle.map(({ urn }) => urn), cursor: written.at(-1)?.urn };
    },
  };
}
