/** A queue that gives the nearest item next. Items may be added while it is read, no nearer than the last one given. */
export class NearestFirst<Item extends { readonly distance: number }> {
  private readonly levels: (Item[] | undefined)[] = [];

  add(item: Item): void {
    (this.levels[item.distance] ??= []).push(item);
  }

  *[Symbol.iterator](): Generator<Item> {
    for (const level of this.levels) yield* level ?? [];
  }
}
