import { Failure } from '#base/errors';
import { pointIdOf } from '#core/events';
import { walkPoints, type Instant } from './point-walk.js';
import type { EntityType, Found, RemoteCatalog, Series, Stored } from './remote-catalog.js';
import type { TypeScope } from './scope.js';
import { walkUrns } from './urn-walk.js';

/** One aspect or point, as each side has it. */
export interface Pair {
  readonly urn: string;
  readonly aspectName: string;
  readonly source?: Stored;
  readonly local?: Stored;
}

export interface PairedEntity {
  readonly urn: string;
  /** Why one side could not give it. Then it has no pairs. */
  readonly fault?: string;
  readonly isAtSource: boolean;
  /** With the key first. */
  readonly aspects: readonly Pair[];
  /** The newest point of each timeseries aspect that has any. */
  readonly newestPoints: readonly Pair[];
}

/** Reads the source and this catalog side by side, a batch at a time. */
export class CatalogPair {
  constructor(
    readonly source: RemoteCatalog,
    readonly local: RemoteCatalog,
  ) {}

  async entities(type: TypeScope, urns: readonly string[]): Promise<PairedEntity[]> {
    const [sources, locals] = await Promise.all([
      read(this.source, type.source, urns),
      read(this.local, type.local, urns),
    ]);
    if (type.source) await this.source.addOmittedPoints(type.source, sources);
    const namesOf = (kind: 'versioned' | 'timeseries'): string[] => [
      ...new Set([...(type.source?.[kind] ?? []), ...(type.local?.[kind] ?? [])]),
    ];
    const [versioned, timeseries] = [namesOf('versioned'), namesOf('timeseries')];
    return urns.map((urn) => {
      const [source, local] = [sources.get(urn), locals.get(urn)];
      if (source instanceof Failure || local instanceof Failure) {
        const fault = [source, local].find((side) => side instanceof Failure)?.message;
        return { urn, fault, isAtSource: source instanceof Map, aspects: [], newestPoints: [] };
      }
      const pairsOf = (names: readonly string[]): Pair[] =>
        names
          .filter((name) => source?.has(name) || local?.has(name))
          .map((aspectName) => ({ urn, aspectName, source: source?.get(aspectName), local: local?.get(aspectName) }));
      const isAtSource = source?.has(type.source?.keyAspect ?? '') ?? false;
      return { urn, isAtSource, aspects: pairsOf(versioned), newestPoints: pairsOf(timeseries) };
    });
  }

  /** The entities that are here and not at the source, and those of which that cannot be told. */
  async *onlyHere(type: TypeScope): AsyncGenerator<PairedEntity[]> {
    if (!type.local) return;
    const keyAlone = type.source && { ...type.source, versioned: [type.source.keyAspect], timeseries: [] };
    for await (const { urns } of walkUrns(this.local, type.name)) {
      const keys = await read(this.source, keyAlone, urns);
      const absent = urns.filter((urn) => !(keys.get(urn) instanceof Map));
      yield (await this.entities(type, absent)).filter(({ isAtSource }) => !isAtSource);
    }
  }

  /** Every point of a series, given its newest. */
  async *points(entityType: string, newest: Pair): AsyncGenerator<Pair> {
    const { urn, aspectName } = newest;
    const series: Series = { entityType, urn, aspectName };
    const sources = newest.source && walkPoints(this.source, series);
    const locals = newest.local && walkPoints(this.local, series);
    let [source, local] = await Promise.all([nextOf(sources), nextOf(locals)]);
    while (source ?? local) {
      const time = Math.max(source?.time ?? -Infinity, local?.time ?? -Infinity);
      const [there, here] = [byId(source, time), byId(local, time)];
      for (const id of new Set([...there.keys(), ...here.keys()]))
        yield { urn, aspectName, source: there.get(id), local: here.get(id) };
      if (source?.time === time) source = await nextOf(sources);
      if (local?.time === time) local = await nextOf(locals);
    }
  }
}

/** Each aspect is named, since a request that names none is sent all, secrets too. */
async function read(catalog: RemoteCatalog, type: EntityType | undefined, urns: readonly string[]): Promise<Found> {
  if (!type) return new Map();
  const versions = Object.fromEntries([...type.versioned, ...type.timeseries].map((name) => [name, 0]));
  return catalog.aspects(
    type.name,
    urns.map((urn) => ({ urn, versions })),
  );
}

async function nextOf(instants: AsyncGenerator<Instant> | undefined): Promise<Instant | undefined> {
  const next = await instants?.next();
  return next?.done === false ? next.value : undefined;
}

function byId(instant: Instant | undefined, time: number): Map<string, Stored> {
  return new Map(instant?.time === time ? instant.points.map((point) => [pointIdOf(point.value), point]) : []);
}
