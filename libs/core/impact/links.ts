import { appendTo } from '#base/multimap';

/** One edge of column lineage, seen from the asset at one of its ends. Columns go by their one name. */
export interface Link {
  /** Absent if the edge is stated for the asset as a whole. */
  readonly from?: string;
  /** The asset at the other end. */
  readonly asset: string;
  /** Absent if the edge is stated for that asset as a whole. */
  readonly to?: string;
  /** The job that states the edge. */
  readonly job?: string;
}

/** The column lineage on one side of an asset. */
export class Links {
  /** The assets that are linked to this one as a whole, so that any of its columns may matter to them. */
  readonly toWhole = new Set<string>();
  private readonly described = new Set<string>();
  private readonly byColumn = new Map<string, Link[]>();
  private readonly byEnclosingColumn = new Map<string, Link[]>();

  constructor(links: readonly Link[]) {
    for (const link of links) {
      if (link.from === undefined) {
        this.toWhole.add(link.asset);
        continue;
      }
      this.described.add(link.asset);
      if (link.job !== undefined) this.described.add(link.job);
      appendTo(this.byColumn, link.from, link);
      for (const outer of enclosing(link.from)) appendTo(this.byEnclosingColumn, outer, link);
    }
  }

  /** Whether these links say which columns matter to the asset or job. */
  describe(other: string): boolean {
    return this.described.has(other) && !this.toWhole.has(other);
  }

  /** What reads `address` reads `address.city`, and what reads `address.city` reads a part of `address`. */
  of(column: string): Link[] {
    return [
      ...[column, ...enclosing(column)].flatMap((each) => this.byColumn.get(each) ?? []),
      ...(this.byEnclosingColumn.get(column) ?? []),
    ];
  }
}

function enclosing(column: string): string[] {
  return [...column.matchAll(/\./g)].map(({ index }) => column.slice(0, index));
}
