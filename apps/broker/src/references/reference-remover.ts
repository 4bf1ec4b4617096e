import { Injectable } from '@nestjs/common';
import { batchesBySize } from '#base/bytes';
import { Failure, LIMITS } from '#base/errors';
import { jsonEquals, parseStored } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { requirePermitted, type Principal } from '#core/access';
import { AspectSource, Graph, LiveModel, ProposalSink, type Edge, type References } from '#core/catalog';
import { describeRejections, type Outcome, type PlainProposal, type StoredAspect } from '#core/events';
import { showing, type Hide } from '#core/hiding';
import { withoutReference } from './without-reference.js';

const ASPECTS_PER_READ = 200;
/** In UTF-16 units of stored JSON, which escaping can make several times longer on the way to the coordinator. */
const TEXT_PER_WRITE = LIMITS.requestBytes / 8;
const MAX_ATTEMPTS = 5;

interface Removal {
  readonly reference: Edge;
  readonly proposal: PlainProposal;
  readonly size: number;
}

@Injectable()
export class ReferenceRemover implements References {
  constructor(
    private readonly graph: Graph,
    private readonly source: AspectSource,
    private readonly sink: ProposalSink,
    private readonly liveModel: LiveModel,
  ) {}

  async remove(principal: Principal, urn: string, dryRun: boolean): Promise<Edge[]> {
    await requirePermitted(principal, 'WRITE', [urn], this.source);
    const references = await this.referencesTo(principal, urn);
    const owners = references.map(({ owner }) => owner);
    await requirePermitted(principal, 'WRITE', owners, this.source);
    const removed: Edge[] = [];
    for (let at = 0; at < references.length; at += ASPECTS_PER_READ) {
      const removals = await this.plan(principal, references.slice(at, at + ASPECTS_PER_READ));
      if (!dryRun) await this.write(principal, removals);
      removed.push(...removals.map(({ reference }) => reference));
    }
    return removed;
  }

  /** Key aspects are left out: a job's flow is part of its name. */
  private async referencesTo(principal: Principal, urn: string): Promise<Edge[]> {
    const { model } = this.liveModel.current;
    // In one page, because each page would group and count all of the edges again.
    const all = { start: 0, count: Number.MAX_SAFE_INTEGER };
    const query = { urn, direction: 'incoming', includeRemoved: true, perAspect: true, ...all } as const;
    const byAspect = new Map<string, Edge>();
    for (const edge of (await this.graph.relationships(query, principal)).edges)
      if (model.entity(entityTypeOf(edge.owner))?.keyAspect.name !== edge.aspectName)
        byAspect.set(`${edge.owner}\0${edge.aspectName}`, edge);
    return [...byAspect.values()];
  }

  /** From stored values, not through `Catalog`: what a read mutator shows must never be written back. */
  private async plan(principal: Principal, references: readonly Edge[]): Promise<Removal[]> {
    const stored = await this.source.aspects(
      [...new Set(references.map(({ owner }) => owner))],
      [...new Set(references.map(({ aspectName }) => aspectName))],
    );
    const byKey = new Map(stored.map((aspect) => [`${aspect.urn}\0${aspect.aspectName}`, aspect]));
    const { model } = this.liveModel.current;
    return showing({ model, principal, values: this.source }, (hide) =>
      references.flatMap((reference) => {
        const aspect = byKey.get(`${reference.owner}\0${reference.aspectName}`);
        const proposal = aspect && this.proposalFor(aspect, reference.target, hide);
        return proposal ? [{ reference, proposal, size: aspect.value.length }] : [];
      }),
    );
  }

  private proposalFor(
    { urn, aspectName, value: text, version }: StoredAspect,
    target: string,
    hide: Hide,
  ): PlainProposal | undefined {
    const { model } = this.liveModel.current;
    const [aspect, before] = [model.aspects.get(aspectName), hide({ urn, aspectName }, parseStored(text))];
    const value = aspect && before ? withoutReference(model, aspect, before, target) : before;
    if (jsonEquals(value, before)) return undefined;
    const headers = { 'If-Version-Match': String(version), 'Only-Changes': 'true' };
    return { urn, aspectName, headers, ...(value ? { changeType: 'UPSERT', value } : { changeType: 'DELETE' }) };
  }

  /** An aspect that somebody changed meanwhile is read again, so their edit stays. */
  private async write(principal: Principal, removals: readonly Removal[], attempt = 1): Promise<void> {
    const outcomes: Outcome[] = [];
    for (const batch of batchesBySize(removals, ({ size }) => size, TEXT_PER_WRITE)) {
      const proposals = batch.map(({ proposal }) => proposal);
      outcomes.push(...(await this.sink.submit({ proposals, principal, atomic: false })).outcomes);
    }
    const isOvertaken = (outcome?: Outcome): boolean =>
      outcome?.status === 'rejected' && outcome.rejection.code === 'precondition' && attempt < MAX_ATTEMPTS;
    const culprits = describeRejections(outcomes.filter((outcome) => !isOvertaken(outcome)));
    if (culprits) throw new Failure('rejected', `some references were not removed:\n${culprits}`);
    const overtaken = removals.filter((_, at) => isOvertaken(outcomes[at])).map(({ reference }) => reference);
    if (overtaken.length > 0) await this.write(principal, await this.plan(principal, overtaken), attempt + 1);
  }
}
