import { randomUUID } from 'node:crypto';
import { oneAtATime } from '#base/async';
import { LIMITS, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import type { LogSource } from './log-source.js';

const RENEW_MS = 5000;

/** Keeps trims from passing one reader of the log, for as long as its process lives and it goes on reading. */
export class TrimHold {
  private readonly id = randomUUID();
  private readonly enqueue = oneAtATime();
  private readonly renewals = setInterval(() => void this.renew(), RENEW_MS).unref();
  private sequence = 0;
  private movedAt = performance.now();
  private renewing = false;

  private constructor(
    private readonly log: Pick<LogSource, 'hold'>,
    private readonly name: string,
    private readonly logger: Logger,
  ) {}

  /** Holds the whole log. It never rejects: a reader without its hold can still finish, and notices if a trim passes it. */
  static async take(log: Pick<LogSource, 'hold'>, name: string, logger: Logger): Promise<TrimHold> {
    const hold = new TrimHold(log, name, logger);
    await hold.renew();
    return hold;
  }

  /** The reader is still at work, and needs only what follows this sequence. */
  moveTo(sequence: number): void {
    [this.sequence, this.movedAt] = [sequence, performance.now()];
  }

  release(): Promise<void> {
    clearInterval(this.renewals);
    return this.send(null);
  }

  private async renew(): Promise<void> {
    if (this.renewing || performance.now() - this.movedAt > LIMITS.stalledReaderMs) return;
    this.renewing = true;
    await this.send(this.sequence);
    this.renewing = false;
  }

  private send(sequence: number | null): Promise<void> {
    const { id, name } = this;
    return this.enqueue(() => this.log.hold({ id, name, sequence })).catch((error: unknown) =>
      this.logger.warn(`could not ${sequence === null ? 'release' : 'renew'} a hold on trims`, {
        name,
        why: messageOf(error),
      }),
    );
  }
}
