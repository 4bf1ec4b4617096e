import { Failure } from '#base/errors';
import type { Principal } from '#core/access';
import type { Moment, StatedItem } from '#core/api';
import type { Catalog } from './catalog.js';
import type { ReadAspect } from './read-aspect.js';

export interface SourcesQuery {
  readonly asOf?: Moment;
  readonly names?: readonly string[];
}

export type SourcedAspect = ReadAspect & { readonly items: readonly StatedItem[] };

/** Values that are no longer current, and who stated a value. Only the log has them, so a broker asks the coordinator with the caller's credential. */
export abstract class Past {
  /** The entity's versioned aspects at that moment. Throws a `gone` failure for a moment before the trim horizon. */
  abstract entityAsOf(principal: Principal, urn: string, moment: Moment): Promise<ReadAspect[]>;

  /** The entity's versioned aspects, now or at a moment, with who stated each item. Nothing if it does not exist. */
  abstract entityWithSources(
    principal: Principal,
    urn: string,
    query: SourcesQuery,
  ): Promise<SourcedAspect[] | undefined>;

  /** 0 is the current version; -1 is the one before it, and so on. */
  abstract version(
    principal: Principal,
    urn: string,
    aspectName: string,
    version: number,
  ): Promise<ReadAspect | undefined>;
}

/** One version of an aspect: the current one from the catalog, and any other from the past. Throws if there is none. */
export async function requireVersion(
  { catalog, past }: { catalog: Catalog; past: Past },
  principal: Principal,
  urn: string,
  name: string,
  version: number,
): Promise<ReadAspect> {
  const [found] =
    version === 0 ? await catalog.entity(principal, urn, [name]) : [await past.version(principal, urn, name, version)];
  if (!found) throw new Failure('notFound', `${urn} has no ${name}${version === 0 ? '' : ` of version ${version}`}`);
  return found;
}
