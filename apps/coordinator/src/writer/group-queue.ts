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
    private readonly groupBytes: number,
    private readonly run: (group: readonly Waiting<Item, Result>[]) => Promise<void>,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ item, resolve, reject });
      this.bytes += item.bytes;
      this.draining ??= this.drain();
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      // Lets requests that have already reached the process join the group.
      await new Promise(setImmediate);
      let size = 0;
      const end = this.waiting.findIndex(({ item }, index) => (size += item.bytes) > this.groupBytes && index > 0);
      const group = this.waiting.splice(0, end < 0 ? Infinity : end);
      await this.run(group).catch((error: unknown) => group.forEach(({ reject }) => reject(error)));
      for (const { item } of group) this.bytes -= item.bytes;
    }
    this.draining = undefined;
  }
}
