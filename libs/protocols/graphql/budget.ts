/** What one request may spend. A resolved field costs 1, so this is about a second of work. */
export const MAX_COST = 1_000_000;

export const COSTS = {
  /** Loading an entity as part of a batch. */
  batchedRead: 10,
  /** Reading the results of one assertion, of which a page may have a thousand. */
  runEvents: 100,
  /** A mutation, a search, a walk or any other read that is not batched. */
  query: 1000,
  /** Text costs 1 more for each this many characters. */
  charactersPerUnit: 100,
} as const;

/** Cost is counted while a request runs, because no text of a query tells how long a stored list is. */
export class Budget {
  private spent = 0;

  get exhausted(): boolean {
    return this.spent > MAX_COST;
  }

  spend(cost: number): void {
    this.spent += cost;
  }

  spendOnText(text: string): void {
    this.spent += Math.floor(text.length / COSTS.charactersPerUnit);
  }
}
