import { LIMITS } from '#base/errors';
import { entityTypeOf } from '#base/urn';
import type { AffectedAsset, LineageGap } from '#core/api';
import type { LineageDirection } from '#core/catalog';
import { Links, type Link } from './links.js';
import { NearestFirst } from './nearest-first.js';

export type { Link };

/** Lineage as one caller sees it at one moment. An asset goes by its primary name. */
export interface AssetGraph {
  /** The other assets one hop away. */
  neighbours(asset: string, direction: LineageDirection): readonly string[];
  links(asset: string, direction: LineageDirection): readonly Link[];
  /** Whether the asset states column lineage that `links` does not have in full. */
  lacksLinks(asset: string): boolean;
}

export interface TraceQuery {
  readonly asset: string;
  readonly columns: readonly string[];
  readonly direction: LineageDirection;
  /** At least this many of the nearest assets are found, and one more if there is one. */
  readonly limit: number;
}

export type Reached = Omit<AffectedAsset, 'names' | 'owners'>;

interface Step {
  readonly asset: string;
  readonly distance: number;
}

/** Without a column, the asset is reached but it is not known in which of its columns. */
interface TracedStep extends Step {
  readonly column?: string;
  /** A job between two columns. The trail goes on from the second column, not from here. */
  readonly isBetween?: boolean;
}

interface UntracedStep extends Step {
  readonly gap: LineageGap;
  /** A job, of which only the outputs that have a step of their own are in doubt. */
  readonly isBetween?: boolean;
}

/**
 * What some columns of an asset reach. Column lineage is followed as far as it goes. Where an edge between two assets has none,
 * all that lies beyond is untraced. `isCut` says that there were too many columns to follow.
 */
export function traceColumns(graph: AssetGraph, query: TraceQuery): { reached: Reached[]; isCut: boolean } {
  const trace = new ColumnTrace(graph, query);
  const isCut = !trace.followColumns();
  trace.followGaps();
  return { reached: trace.reached(), isCut };
}

class ColumnTrace {
  private readonly found = new Map<string, { distance: number; columns: Set<string>; gap?: LineageGap }>();
  private readonly traced = new NearestFirst<TracedStep>();
  private readonly untraced = new NearestFirst<UntracedStep>();
  private readonly jobsMet: { readonly input: Step; readonly job: string }[] = [];
  private readonly links = { upstream: new Map<string, Links>(), downstream: new Map<string, Links>() };

  constructor(
    private readonly graph: AssetGraph,
    private readonly query: TraceQuery,
  ) {}

  /** Gives false if it stopped at the limit. */
  followColumns(): boolean {
    const left = { byColumn: new Set<string>(), asWhole: new Set<string>() };
    let count = 0;
    for (const column of this.query.columns) this.traced.add({ asset: this.query.asset, column, distance: 0 });
    for (const step of this.traced) {
      const { asset, column, distance } = step;
      const found = this.found.get(asset) ?? { distance, columns: new Set() };
      this.found.set(asset, found);
      if (step.isBetween || (column !== undefined && found.columns.has(column))) continue;
      if (column !== undefined) {
        found.columns.add(column);
        const links = this.linksAt(asset).of(column);
        count += links.length;
        if (count > LIMITS.lineageEdges) return false;
        for (const link of links) this.follow(step, link);
      }
      if (isNew(column === undefined ? left.asWhole : left.byColumn, asset)) this.leave(step);
    }
    return true;
  }

  followGaps(): void {
    const { asset: start, direction, limit } = this.query;
    for (const { input, job } of this.jobsMet) this.passThrough(input, job);
    const left = new Set<string>();
    for (const { asset, distance, gap, isBetween } of this.untraced) {
      if (left.size > limit) return;
      if (asset === start) continue;
      const found = this.found.get(asset) ?? { distance, columns: new Set(), gap };
      found.distance = Math.min(found.distance, distance);
      this.found.set(asset, found);
      if (isBetween || !isNew(left, asset)) continue;
      for (const next of this.graph.neighbours(asset, direction))
        this.untraced.add({ asset: next, distance: distance + 1, gap });
    }
  }

  reached(): Reached[] {
    return [...this.found]
      .filter(([urn]) => urn !== this.query.asset)
      .map(([urn, { distance, columns, gap }]) => ({
        urn,
        distance,
        columns: [...columns],
        traced: !gap,
        ...(gap && { gap }),
      }));
  }

  private follow({ asset, distance }: Step, { asset: next, to, job }: Link): void {
    if (job !== undefined) this.traced.add({ asset: job, distance: distance + 1, isBetween: true });
    const hops = job === undefined ? Number(next !== asset) : 2;
    this.traced.add({ asset: next, column: to, distance: distance + hops });
  }

  /** Looks at the neighbours of a traced asset for those of which column lineage says nothing. */
  private leave(step: TracedStep): void {
    const { asset, column } = step;
    const links = this.linksAt(asset);
    const distance = step.distance + 1;
    for (const next of new Set([...this.graph.neighbours(asset, this.query.direction), ...links.toWhole])) {
      if (next === asset) continue;
      const gap = this.gapBetween(asset, next);
      if (this.query.direction === 'downstream' && holds(next, asset)) this.traced.add({ asset: next, distance });
      else if (column === undefined) this.untraced.add({ asset: next, distance, gap });
      else if (isJob(next)) this.jobsMet.push({ input: step, job: next });
      else if (!this.isDescribed(asset, next)) this.untraced.add({ asset: next, distance, gap });
    }
  }

  /** The column lineage across a job may be stated by the job or by its outputs, and for only some of them. */
  private passThrough({ asset, distance }: Step, job: string): void {
    const { direction } = this.query;
    const knowsInput = this.isDescribed(asset, job);
    if (!knowsInput)
      this.untraced.add({ asset: job, distance: distance + 1, gap: this.gapBetween(asset, job), isBetween: true });
    for (const output of this.graph.neighbours(job, direction)) {
      if (output === asset || (this.isDescribed(asset, output) && !this.graph.lacksLinks(job))) continue;
      // A job that only runs after this one is affected if this one is.
      const isCleared = isJob(output) ? !this.found.has(job) : this.linksAt(output, opposite(direction)).describe(job);
      if (knowsInput && isCleared) continue;
      const gap = knowsInput ? this.gapBetween(job, output) : this.gapBetween(asset, job);
      this.untraced.add({ asset: output, distance: distance + 2, gap });
    }
  }

  /** Whether column lineage says which columns flow between the two. */
  private isDescribed(near: string, far: string): boolean {
    return this.linksAt(near).describe(far) && !this.graph.lacksLinks(this.gapBetween(near, far).downstream);
  }

  private gapBetween(near: string, far: string): LineageGap {
    const isDown = this.query.direction === 'downstream';
    return isDown ? { upstream: near, downstream: far } : { upstream: far, downstream: near };
  }

  private linksAt(asset: string, direction = this.query.direction): Links {
    const links = this.links[direction].get(asset) ?? new Links(this.graph.links(asset, direction));
    this.links[direction].set(asset, links);
    return links;
  }
}

/** A dashboard shows all that its charts show, and all that the dashboards within it do. */
function holds(holder: string, part: string): boolean {
  return entityTypeOf(holder) === 'dashboard' && ['chart', 'dashboard'].includes(entityTypeOf(part));
}

function isJob(urn: string): boolean {
  return entityTypeOf(urn) === 'dataJob';
}

function opposite(direction: LineageDirection): LineageDirection {
  return direction === 'upstream' ? 'downstream' : 'upstream';
}

function isNew(seen: Set<string>, asset: string): boolean {
  return seen.size < seen.add(asset).size;
}
