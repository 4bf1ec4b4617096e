import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { checkUrn, unknownAspect, type AspectSpec, type EntitySpec } from '#model/registry';
import { permitted, refuseEarly, requirePermitted, type Action, type Principal } from '#core/access';
import { isAtOrBefore, type Moment } from '#core/api';
import { pointIdBounds, type StoredAspect, type TimeRange } from '#core/events';
import { showing, type Hide } from '#core/hiding';
import { scopeOf, seriesKeyOf, type PointScope } from '#core/profile';
import type { AspectSource } from './aspect-source.js';
import type { Filter } from './filter.js';
import type { LiveModel } from './live-model.js';
import { pointMatches } from './point-filter.js';
import { forReading, type ReadAspect } from './read-aspect.js';

export interface Located {
  /** Normalised. */
  readonly urn: string;
  readonly entity: EntitySpec;
  readonly key: JsonObject;
}

export interface PointQuery extends TimeRange {
  readonly urn: string;
  readonly aspectName: string;
  readonly filter?: Filter;
  /** Leaves out the points that were written after it. */
  readonly loggedThrough?: Moment;
  readonly scope?: PointScope;
  /** All, unless given. */
  readonly limit?: number;
  /** The limit holds for each series, so that hourly or partition points do not push out the others. It reads the whole range. */
  readonly perSeries?: boolean;
}

const POINT_PAGE = 1000;

/** Reads by key, for every protocol. Permission, read mutators and hidden references are applied here, so that no route can forget them. */
export class Catalog {
  private preferred = (): AspectSource | undefined => undefined;

  constructor(
    private readonly fallback: AspectSource,
    private readonly liveModel: LiveModel,
  ) {}

  /** Inside `serve`: the replica while it is current, since it alone holds derived events. */
  prefer(source: () => AspectSource | undefined): void {
    this.preferred = source;
  }

  /** Throws if the text is not the URN of a registered entity type. */
  locate(urn: string): Located {
    const checked = checkUrn(this.liveModel.current.model, urn);
    if (!checked.ok) throw new Failure('invalid', checked.error);
    return checked.value;
  }

  /** The same, and throws unless the caller may act on the entity. */
  async locateFor(principal: Principal, action: Action, urn: string): Promise<Located> {
    const located = this.locate(urn);
    await this.require(principal, action, [located.urn]);
    return located;
  }

  /** For what is about to be proposed. It refuses at once what no commit would allow. */
  locateTarget(principal: Principal, urn: string): Located {
    const located = this.locate(urn);
    refuseEarly(principal, 'WRITE', located.urn);
    return located;
  }

  /** Throws unless the caller may act on all of them, whether or not they exist. */
  require(principal: Principal, action: Action, urns: readonly string[]): Promise<void> {
    return requirePermitted(principal, action, urns, this.source);
  }

  /** Those of the URNs on which the caller may act, in order. It reads nothing unless a grant by traits could decide. */
  permitted(principal: Principal, action: Action, urns: readonly string[]): Promise<string[]> {
    return permitted(principal, action, urns, this.source);
  }

  /** Whoever asks, so it may only decide between spellings of a URN, and must never be shown. */
  async exists(urn: string): Promise<boolean> {
    return (await this.source.aspects([urn], [this.locate(urn).entity.keyAspect.name])).length > 0;
  }

  /** Runs a pure function with what takes out of a value the references that are hidden from the caller. It may run more than once. */
  showing<Result>(principal: Principal, work: (hide: Hide) => Result): Promise<Result> {
    return showing({ model: this.liveModel.current.model, principal, values: this.source }, work);
  }

  /** Values of entities that the caller may read, as they see them. One of which they see nothing is left out. */
  shown(principal: Principal, stored: readonly StoredAspect[]): Promise<ReadAspect[]> {
    const aspects = stored.map((aspect) => forReading(this.liveModel.current, aspect));
    return this.showing(principal, (hide) =>
      aspects.flatMap((aspect) => {
        const value = hide(aspect, aspect.value);
        return value === aspect.value ? aspect : value ? { ...aspect, value } : [];
      }),
    );
  }

  /** Throws if the entity type has no such aspect. */
  aspectOf(entity: EntitySpec, aspectName: string): AspectSpec {
    const aspect = entity.aspects.get(aspectName);
    if (aspect) return aspect;
    throw new Failure('invalid', unknownAspect(entity, aspectName));
  }

  /** One entity's versioned aspects, all or those named; none if it does not exist. Throws without `READ`. */
  async entity(principal: Principal, urn: string, aspectNames?: readonly string[]): Promise<ReadAspect[]> {
    return this.aspects(principal, [(await this.locateFor(principal, 'READ', urn)).urn], aspectNames);
  }

  /** The same for many, silently leaving out what the caller may not read. */
  async aspects(principal: Principal, urns: readonly string[], aspectNames?: readonly string[]): Promise<ReadAspect[]> {
    const bound = this.liveModel.current;
    const readable = (await this.permitted(principal, 'READ', urns)).filter((urn) => !urn.includes('\0'));
    if (readable.length === 0) return [];
    const stored = await this.source.aspects(
      readable,
      aspectNames?.filter((name) => bound.model.aspects.has(name)),
    );
    return this.shown(principal, stored);
  }

  /** One aspect of every readable entity whose URN starts with the prefix. */
  async aspectsUnder(principal: Principal, urnPrefix: string, aspectName: string): Promise<ReadAspect[]> {
    const stored = await this.source.aspectsUnder(urnPrefix, aspectName, principal.readScope);
    return this.shown(principal, stored);
  }

  /** Timeseries points, newest first. Throws without `READ`. */
  async points(principal: Principal, query: PointQuery): Promise<ReadAspect[]> {
    const { urn, entity } = await this.locateFor(principal, 'READ', query.urn);
    const { name: aspectName, timeseries } = this.aspectOf(entity, query.aspectName);
    if (!timeseries) throw new Failure('invalid', `${aspectName} is not a timeseries aspect`);

    const { filter = [], loggedThrough, scope, limit = Infinity, perSeries } = query;
    const [source, found] = [this.source, [] as ReadAspect[]];
    const counts = new Map<string, number>();
    const total = perSeries ? Infinity : limit;
    const page = { urn, aspectName, ...pointIdBounds(query), limit: Math.min(total, POINT_PAGE) };
    while (found.length < total) {
      const points = await source.points(page);
      const logged = loggedThrough ? points.filter((point) => isAtOrBefore(point, loggedThrough)) : points;
      for (const point of await this.shown(principal, logged)) {
        if (found.length === total) break;
        if (!pointMatches(point.value, filter) || (scope && scopeOf(point.value) !== scope)) continue;
        const series = perSeries ? seriesKeyOf(point.value) : '';
        const count = (counts.get(series) ?? 0) + 1;
        counts.set(series, count);
        if (count <= limit) found.push(point);
      }
      const last = points.at(-1);
      if (!last || points.length < page.limit) break;
      Object.assign(page, { before: last.pointId, limit: POINT_PAGE });
    }
    return found;
  }

  private get source(): AspectSource {
    return this.preferred() ?? this.fallback;
  }
}
