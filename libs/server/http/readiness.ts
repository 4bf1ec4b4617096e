import { messageOf } from '#base/errors';

/** Says what is wrong, or nothing. Throwing counts as wrong. */
export type ReadinessCheck = () => string | undefined | Promise<string | undefined>;

export interface ReadinessReport {
  readonly ready: boolean;
  /** `ok`, or what is wrong. */
  readonly checks: Record<string, string>;
  /** What is wrong but no reason to send traffic elsewhere. Absent if nothing is. */
  readonly warnings?: Record<string, string>;
}

const TIMEOUT_MS = 5000;

/** What `/ready` asks. Each part of a server adds its own check. */
export class Readiness {
  private readonly checks = new Map<string, ReadinessCheck>();
  private readonly warnings = new Map<string, () => string | undefined>();

  add(name: string, check: ReadinessCheck): void {
    this.checks.set(name, check);
  }

  addWarning(name: string, warning: () => string | undefined): void {
    this.warnings.set(name, warning);
  }

  async report(): Promise<ReadinessReport> {
    const results = await Promise.all(
      [...this.checks].map(async ([name, check]) => [name, (await run(check)) ?? 'ok'] as const),
    );
    const warnings = [...this.warnings].flatMap(([name, warning]) => {
      const text = warning();
      return text === undefined ? [] : [[name, text] as const];
    });
    return {
      ready: results.every(([, result]) => result === 'ok'),
      checks: Object.fromEntries(results),
      ...(warnings.length > 0 && { warnings: Object.fromEntries(warnings) }),
    };
  }
}

function run(check: ReadinessCheck): Promise<string | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, TIMEOUT_MS, `no answer in ${TIMEOUT_MS / 1000} s`);
    void Promise.resolve()
      .then(check)
      .catch(messageOf)
      .then(resolve)
      .finally(() => clearTimeout(timer));
  });
}
