/** Lets any number of callers wait, for a bounded time, until something has changed. */
export class Signal {
  private readonly waiters = new Set<() => void>();

  notify(): void {
    for (const waiter of [...this.waiters]) waiter();
  }

  /** Gives whether the condition came true in time. It is tried now and after each `notify`. */
  until(condition: () => boolean, timeoutMs: number): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const end = (met: boolean): void => {
        clearTimeout(timer);
        this.waiters.delete(waiter);
        resolve(met);
      };
      const waiter = (): void => void (condition() && end(true));
      const timer = setTimeout(end, timeoutMs, false).unref();
      this.waiters.add(waiter);
    });
  }
}
