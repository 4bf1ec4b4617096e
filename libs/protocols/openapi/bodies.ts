import type { Json, JsonObject } from '#base/json';
import type { ReadAspect } from '#core/catalog';
import { systemMetadataOf } from '#protocols/datahub-wire';

export type Version = 'v2' | 'v3';

/** How a reply is written. */
export interface Dialect {
  readonly version: Version;
  readonly systemMetadata: boolean;
}

export interface AspectBody {
  readonly value: Json | undefined;
  readonly systemMetadata?: JsonObject;
  readonly auditStamp?: { readonly time: number; readonly actor: string };
}

/** The URN, and each aspect under its own name. */
export interface EntityBody {
  readonly urn: string;
  [aspectName: string]: AspectBody | string;
}

/** The two versions share their routes and differ in a few defaults. */
export function versionOf(url: string): Version {
  return url.startsWith('/openapi/v2/') ? 'v2' : 'v3';
}

export function aspectBody(aspect: ReadAspect, { version, systemMetadata }: Dialect): AspectBody {
  const { value, time, actor } = aspect;
  if (!systemMetadata) return { value };
  return { value, systemMetadata: systemMetadataOf(aspect), ...(version === 'v3' && { auditStamp: { time, actor } }) };
}

/** One body for each distinct URN, in the order given, whether or not it has any of the aspects. */
export function entityBodies(urns: readonly string[], aspects: readonly ReadAspect[], dialect: Dialect): EntityBody[] {
  const bodies = new Map<string, EntityBody>(urns.map((urn) => [urn, { urn }]));
  for (const aspect of aspects) {
    const body = bodies.get(aspect.urn);
    if (body) body[aspect.aspectName] = aspectBody(aspect, dialect);
  }
  return [...bodies.values()];
}

/** The older shape, which DataHub's client reads on two v2 routes. */
export interface NestedBody {
  readonly urn: string;
  readonly aspects: Omit<EntityBody, 'urn'>;
}

export function nestedBody({ urn, ...aspects }: EntityBody): NestedBody {
  return { urn, aspects };
}
