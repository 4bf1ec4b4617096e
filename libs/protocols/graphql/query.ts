import { Failure } from '#base/errors';
import { stringifyJson } from '#base/json';
import { parseUrn } from '#base/urn';
import { MAX_PAGE_SIZE, parseMoment } from '#core/api';
import type { Resolvers } from './draft.js';
import { scrollLineage, type LineageInput } from './lineage-fields.js';
import type { EntityRef, Reads } from './reads.js';
import { searchEntities, type SearchInput } from './search-fields.js';

export interface EntityArgs {
  readonly urn: string;
  readonly asOf?: string | null;
}

export const ROOT_RESOLVERS: Resolvers = {
  entity: (_root, args: EntityArgs, reads) => findEntity(args, reads),
  entities: (_root, { urns }: { urns: string[] }) => {
    if (urns.length > MAX_PAGE_SIZE) throw new Failure('invalid', `urns: at most ${MAX_PAGE_SIZE}`);
    return urns.map((urn) => (parseUrn(urn).ok ? { urn } : null));
  },
  searchAcrossEntities: (_root, { input }: { input: SearchInput }, reads) => searchEntities(input, reads),
  scrollAcrossEntities: (_root, { input }: { input: SearchInput }, reads) => searchEntities(input, reads),
  scrollAcrossLineage: (_root, { input }: { input: LineageInput }, reads) => scrollLineage(input, reads),
  model: (_root, _args, { model, budget }) => ({
    aspects: [...model.aspects.values()],
    definition: () => {
      budget.spendOnText(stringifyJson(model.definition));
      return model.definition;
    },
  }),
};

export async function findEntity(args: EntityArgs, reads: Reads): Promise<EntityRef> {
  const { urn } = await reads.locateReadable(args.urn);
  if (args.asOf == null) return { urn };
  const moment = parseMoment(args.asOf);
  if (!moment.ok) throw new Failure('invalid', `asOf: ${moment.error}`);
  return { urn, past: await reads.query(({ past }) => past.entityAsOf(reads.principal, urn, moment.value)) };
}
