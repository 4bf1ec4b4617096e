import { z } from 'zod';
import { Failure, isFailure } from '#base/errors';
import { isJsonObject, memberOf, parseJson, type Json, type JsonObject } from '#base/json';
import { withBytesDecoded } from '#protocols/datahub-wire';
import type { Endpoint } from './endpoint.js';

export interface EntityType {
  readonly name: string;
  readonly keyAspect: string;
  /** With the key first. */
  readonly versioned: readonly string[];
  readonly timeseries: readonly string[];
}

/** An aspect's value, or one point. */
export interface Stored {
  readonly value: JsonObject;
  readonly systemMetadata: JsonObject;
  /** When the value last changed, by its server's clock. */
  readonly time: number;
  readonly actor?: string;
  readonly version?: number;
}

/** The aspects to read of one entity, each with its version. 0 is the current one, or the newest point. */
export interface Wanted {
  readonly urn: string;
  readonly versions: Readonly<Record<string, number>>;
}

export interface Series {
  readonly entityType: string;
  readonly urn: string;
  readonly aspectName: string;
}

/** By URN. An entity that has none of the aspects is left out. */
export type Found = Map<string, Map<string, Stored> | Failure>;

/** DataHub describes every field of every aspect of each. */
const TYPES_PER_PAGE = 10;

const object = z.custom<JsonObject>(isJsonObject);
const annotation = z.object({ name: z.string(), timeseries: z.boolean().optional(), type: z.string().optional() });
const typePage = z.object({
  total: z.int(),
  elements: z.array(
    z.object({
      name: z.string(),
      keyAspectName: z.string(),
      aspectSpecs: z.array(z.object({ aspectAnnotation: annotation })),
    }),
  ),
});
const urnPage = z.object({ value: z.object({ entities: z.array(z.string()), total: z.int() }) });
const aspectBody = z.object({ value: object, systemMetadata: object.nullish(), auditStamp: object.nullish() });
const entityBodies = z.array(z.object({ urn: z.string() }).catchall(aspectBody));
const pointPage = z.object({
  value: z.object({ values: z.array(z.object({ aspect: object, systemMetadata: object.nullish() })) }),
});

/**
 * A DataHub or a Cadastre, read by four routes that both have. It uses none of DataHub's scrolls. That of entities comes
 * from the search index, and leaves out what is not indexed, earlier members of a version set and hidden lifecycle stages.
 * That of points skips those that share a time across the end of a page, and mixes in a row for each column and user.
 */
export class RemoteCatalog {
  readonly base: string;

  constructor(private readonly endpoint: Endpoint) {
    this.base = endpoint.base;
  }

  async types(): Promise<EntityType[]> {
    const types: EntityType[] = [];
    for (;;) {
      const path = `/openapi/v1/registry/models/entity/specifications?start=${types.length}&count=${TYPES_PER_PAGE}`;
      const { elements, total } = await this.read(typePage, path).catch(explainPrivilege);
      for (const { name, keyAspectName, aspectSpecs } of elements) {
        const others = aspectSpecs.map((spec) => spec.aspectAnnotation).filter((each) => each.name !== keyAspectName);
        const named = (timeseries: boolean): string[] =>
          others
            .filter((each) => (each.timeseries ?? each.type === 'timeseries') === timeseries)
            .map((each) => each.name);
        types.push({
          name,
          keyAspect: keyAspectName,
          versioned: [keyAspectName, ...named(false)],
          timeseries: named(true),
        });
      }
      if (types.length >= total || elements.length === 0) return types;
    }
  }

  /** A Cadastre lists only what its caller may read. DataHub refuses the whole list instead, and lacks this route. */
  async requireWholeView(): Promise<void> {
    const caller = await this.endpoint.read('/api/v1/whoami').catch((error: unknown) => {
      if (!(error instanceof Failure) || error.code === 'unavailable') throw error;
      return undefined;
    });
    if (memberOf(caller, 'limited') === true)
      throw new Failure('forbidden', `the token for ${this.base} may not read every entity there, and must`);
  }

  /** From DataHub's database, in its collation, soft-deleted ones too. */
  async urns(entity: string, start: number, count: number): Promise<{ entities: string[]; total: number }> {
    return (await this.read(urnPage, '/entities?action=listUrns', { entity, start, count })).value;
  }

  /** One entity that cannot be read fails its whole request, so that is halved until the culprit stands alone. */
  async aspects(type: string, wanted: readonly Wanted[]): Promise<Found> {
    const [first] = wanted;
    if (!first) return new Map();
    try {
      const path = `/openapi/v3/entity/${encodeURIComponent(type)}/batchGet?systemMetadata=true`;
      const bodies = await this.read(entityBodies, path, wanted.map(requestOf));
      return new Map(bodies.map(({ urn, ...aspects }) => [urn, storedIn(aspects)]));
    } catch (error) {
      if (!isFailure(error, 'invalid')) throw error;
      if (wanted.length === 1) return new Map([[first.urn, error]]);
      const half = Math.ceil(wanted.length / 2);
      return new Map([
        ...(await this.aspects(type, wanted.slice(0, half))),
        ...(await this.aspects(type, wanted.slice(half))),
      ]);
    }
  }

  /** Newest first, and in no order within one millisecond. Both bounds are inclusive. */
  async points(series: Series, range: { start?: number; end?: number }, limit: number): Promise<Stored[]> {
    const { urn, entityType: entity, aspectName: aspect } = series;
    const body = { urn, entity, aspect, startTimeMillis: range.start, endTimeMillis: range.end, limit };
    const { values } = (await this.read(pointPage, '/aspects?action=getTimeseriesAspectValues', body)).value;
    return values.map((each) => {
      const text = memberOf(memberOf(withBytesDecoded({ aspect: each.aspect }), 'aspect'), 'value');
      return storedOf({ value: parseJson(text as string) as JsonObject, systemMetadata: each.systemMetadata });
    });
  }

  /**
   * Adds the newest points that `aspects` has left out. DataHub gives none, and no error, when that query of its index fails.
   * So if no entity has one, the first is asked by the route that does fail, and the rest too if that finds a point.
   */
  async addOmittedPoints({ name: entityType, timeseries }: EntityType, found: Found): Promise<void> {
    const entities = [...found].flatMap(([urn, aspects]) => (aspects instanceof Map ? { urn, aspects } : []));
    for (const aspectName of timeseries) {
      if (entities.some(({ aspects }) => aspects.has(aspectName))) continue;
      for (const [at, { urn, aspects }] of entities.entries()) {
        const [newest] = await this.points({ entityType, urn, aspectName }, {}, 1).catch((error: unknown) => {
          if (!isFailure(error, 'invalid')) throw error;
          const advice = `Check its search index, or give --exclude ${entityType}.${aspectName}`;
          throw new Failure('unavailable', `${error.message}, for the points of ${urn}. ${advice}`);
        });
        if (newest) aspects.set(aspectName, newest);
        else if (at === 0) break;
      }
    }
  }

  private async read<Body>(schema: z.ZodType<Body>, path: string, body?: Json): Promise<Body> {
    const parsed = schema.safeParse(await this.endpoint.read(path, body));
    if (parsed.success) return parsed.data;
    throw this.endpoint.notDataHub(path, `JSON of another shape (at "${parsed.error.issues[0]?.path.join('.')}")`);
  }
}

function explainPrivilege(error: unknown): never {
  if (!isFailure(error, 'forbidden')) throw error;
  throw new Failure('forbidden', `${error.message}. DataHub lists its types only with "Manage System Operations"`);
}

function requestOf({ urn, versions }: Wanted): JsonObject {
  const request: JsonObject = { urn };
  for (const [name, version] of Object.entries(versions))
    request[name] = version === 0 ? {} : { headers: { 'If-Version-Match': String(version) } };
  return request;
}

function storedIn(aspects: Record<string, z.output<typeof aspectBody>>): Map<string, Stored> {
  return new Map(Object.entries(aspects).map(([name, body]) => [name, storedOf(body)]));
}

/** DataHub moves `lastObserved` whenever an equal value is sent again, so that is the last resort. */
function storedOf({ value, auditStamp, ...body }: z.output<typeof aspectBody>): Stored {
  const systemMetadata = body.systemMetadata ?? {};
  const stamp = auditStamp ?? systemMetadata.aspectModified;
  const actor = memberOf(stamp, 'actor');
  return {
    value,
    systemMetadata,
    time: Number(memberOf(stamp, 'time') ?? systemMetadata.lastObserved ?? 0),
    actor: typeof actor === 'string' ? actor : undefined,
    version: Number(systemMetadata.version) || undefined,
  };
}
