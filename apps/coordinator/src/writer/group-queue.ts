export interface Waiting<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;
}

/** Runs one group at a time. What arrives meanwhile forms the next group, so load makes groups larger and idleness costs no delay. */
export class GroupQueue<Item extends { readonly bytes: number }, Result> {
  private readonly waiting: Waiting<Item, Result>[] = [];
  private draining?: Promise<void>;
  /** Of the items that have not been answered yet. */
  bytes = 0;

  /** `run` settles each item of its group. If it throws, those that it has not settled are rejected. */
  constructor(
    private readonly groupBytes: number | (() => number),
    private readonly run: (group: readonly Waiting<Item, Result>[]) => Promise<void>,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      // Answers wait until the next group has been sent to the database, which then works while they are written.
      this.waiting.push({
        item,
        resolve: (result) => setImmediate(resolve, result),
        reject: (error) => setImmediate(reject, error),
      });
      this.bytes += item.bytes;
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    // Lets requests that have already reached the process join the first group.
    await new Promise(setImmediate);
    while (this.waiting.length > 0) {
      let room = typeof this.groupBytes === 'number' ? this.groupBytes : this.groupBytes();
      const end = this.waiting.findIndex(({ item }, index) => (room -= item.bytes) < 0 && index > 0);
      const group = this.waiting.splice(0, end < 0 ? Infinity : end);
      await this.run(group).catch((error: unknown) => group.forEach(({ reject }) => reject(error)));
      for (const { item } of group) this.bytes -= item.bytes;
    }
    this.draining = undefined;
  }
}
