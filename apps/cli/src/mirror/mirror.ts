import { isFailure } from '#base/errors';
import type { CatalogPair, Pair, PairedEntity } from './catalog-pair.js';
import type { Copier, Written } from './copier.js';
import { originOf } from './origin.js';
import type { EntityType } from './remote-catalog.js';
import { hasAspect, type Scope, type TypeScope } from './scope.js';
import { countFault, countUnknown, type Tally } from './tally.js';
import { walkUrns, type ListPosition } from './urn-walk.js';
import { verdictOn } from './verdict.js';

/** All that is needed to go on with a pass. Everything before it has been committed. */
export interface Progress {
  readonly doneTypes: readonly string[];
  readonly current?: { readonly type: string; readonly position: ListPosition; readonly total: number };
  readonly tally: Tally;
}

export interface MirrorOptions {
  /** Remove the copies that the source no longer has. */
  readonly delete?: boolean;
  readonly onProgress: (progress: Progress) => Promise<void>;
}

const POINTS_PER_WRITE = 200;

/** One pass over the source. It reads both sides and writes what differs, so any part of it can be repeated. */
export class MirrorPass {
  private readonly tally: Tally;

  constructor(
    private readonly sides: CatalogPair,
    private readonly copier: Copier,
    private readonly from: Progress,
    private readonly options: MirrorOptions,
  ) {
    this.tally = structuredClone(from.tally);
  }

  async run({ types }: Scope): Promise<Tally> {
    const { sides, tally, from } = this;
    const doneTypes = [...from.doneTypes];
    for (const type of types) {
      const { name, source, local } = type;
      if (!source || doneTypes.includes(name)) continue;
      if (local) {
        const start = from.current?.type === name ? from.current.position : undefined;
        for await (const { urns, after, total } of walkUrns(sides.source, name, start)) {
          await this.copyEntities(type, local, urns);
          await this.options.onProgress({ doneTypes, current: { type: name, position: after, total }, tally });
        }
        for await (const entities of sides.onlyHere(type))
          for (const entity of entities) await this.dropEntity(local, entity);
      } else countUnknown(tally, name, (await sides.source.urns(name, 0, 1)).total);
      doneTypes.push(name);
      await this.options.onProgress({ doneTypes, tally });
    }
    return tally;
  }

  private async copyEntities(type: TypeScope, local: EntityType, urns: readonly string[]): Promise<void> {
    const { tally } = this;
    const read = await this.sides.entities(type, urns);
    for (const { urn, fault } of read) if (fault !== undefined) countFault(tally, { urn, error: fault });
    const entities = read.filter(({ isAtSource }) => isAtSource);
    tally.entities += entities.length;

    const aspects = this.known(
      local,
      entities.flatMap((entity) => entity.aspects),
    );
    const raced = await this.copyAspects(local, aspects);
    // What came in between may be a side effect of the copies themselves.
    const again = await this.sides.entities(type, [...new Set(raced.map(({ urn }) => urn))]);
    const wasRaced = (pair: Pair): boolean =>
      raced.some((each) => each.urn === pair.urn && each.aspectName === pair.aspectName);
    const retried = again.flatMap((entity) => entity.aspects).filter(wasRaced);
    const racedAgain = await this.copyAspects(local, retried);
    tally.kept += raced.length - retried.length + racedAgain.length;

    await this.copyPoints(
      type.name,
      this.known(
        local,
        entities.flatMap((entity) => entity.newestPoints),
      ),
    );
  }

  private known(local: EntityType, pairs: readonly Pair[]): Pair[] {
    return pairs.filter(({ aspectName }) => {
      if (hasAspect(local, aspectName)) return true;
      countUnknown(this.tally, `${local.name}.${aspectName}`, 1);
      return false;
    });
  }

  /** Gives those that were written here meanwhile. */
  private async copyAspects(type: EntityType, pairs: readonly Pair[]): Promise<Pair[]> {
    const toCopy: Pair[] = [];
    const toDelete: Pair[] = [];
    for (const pair of pairs) {
      const action = this.actionOn(pair);
      if (action === 'copy') toCopy.push(pair);
      if (action === 'gone' && this.options.delete) toDelete.push(pair);
      else if (action === 'gone') this.tally.gone++;
    }
    return this.count([
      ...(await this.copier.copyAspects(type, toCopy)),
      ...(await this.copier.deleteAspects(toDelete)),
    ]);
  }

  private async copyPoints(entityType: string, series: readonly Pair[]): Promise<void> {
    const waiting: Pair[] = [];
    const write = async (): Promise<void> => {
      const raced = this.count(await this.copier.copyPoints(waiting.splice(0)));
      this.tally.kept += raced.length;
    };
    for (const newest of series.filter(({ source }) => source)) {
      try {
        for await (const pair of this.sides.points(entityType, newest)) {
          if (this.actionOn(pair) === 'copy') waiting.push(pair);
          if (waiting.length >= POINTS_PER_WRITE) await write();
        }
      } catch (error) {
        if (!isFailure(error, 'invalid')) throw error;
        countFault(this.tally, { urn: newest.urn, aspectName: newest.aspectName, error: error.message });
      }
    }
    await write();
  }

  /** Counts the pair if there is nothing to do. */
  private actionOn(pair: Pair): 'copy' | 'gone' | undefined {
    const verdict = verdictOn(pair);
    if (verdict.kind === 'missing' || verdict.kind === 'olderHere') return 'copy';
    if (verdict.kind === 'onlyHere' && verdict.copiedFrom === this.sides.source.base) return 'gone';
    if (verdict.kind === 'equal') this.tally.unchanged++;
    if (verdict.kind === 'newerHere') this.tally.kept++;
    return undefined;
  }

  /** Gives those whose condition failed, and counts the rest. */
  private count(written: readonly Written[]): Pair[] {
    const { tally } = this;
    const raced: Pair[] = [];
    for (const { pair, result, asEdit } of written) {
      const { urn, aspectName } = pair;
      if (result.code === 'precondition') raced.push(pair);
      else if (result.status === 'rejected') countFault(tally, { urn, aspectName, error: result.error ?? 'rejected' });
      else if (!pair.source) tally.deleted++;
      else if (result.status === 'unchanged') tally.kept++;
      else {
        tally.copied++;
        if (asEdit) tally.edits++;
      }
    }
    return raced;
  }

  /** An entity that the source has deleted goes only if nothing of it was written here. */
  private async dropEntity(type: EntityType, entity: PairedEntity): Promise<void> {
    const { urn, aspects, newestPoints } = entity;
    const origins = [...aspects, ...newestPoints].flatMap(({ aspectName, local }) =>
      local ? originOf(aspectName, local) : [],
    );
    const copies = origins.filter(({ kind, from }) => kind === 'copy' && from === this.sides.source.base).length;
    if (copies === 0) return;
    if (origins.some(({ from }) => from !== this.sides.source.base)) this.tally.kept += copies;
    else if (!this.options.delete) this.tally.gone += copies;
    else {
      const result = await this.copier.deleteEntity(type, entity);
      if (result?.code === 'precondition') this.tally.kept += copies;
      else if (result?.status === 'rejected') countFault(this.tally, { urn, error: result.error ?? 'rejected' });
      else this.tally.deleted += copies;
    }
  }
}
