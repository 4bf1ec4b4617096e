import { permitted } from '#core/access';
import type { IdleEntities } from '#core/catalog';
import type { CurrentAspects } from '#storage/postgres';

export function localIdleEntities(current: CurrentAspects): IdleEntities {
  return {
    async page(principal, { urnPrefix, aspectName, before, after = urnPrefix }) {
      const written = await current.writeTimes(urnPrefix, aspectName, after);
      const idle = written.filter(({ time }) => time !== null && time < before).map(({ urn }) => urn);
      return { urns: await permitted(principal, 'READ', idle, current), cursor: written.at(-1)?.urn };
    },
  };
}
