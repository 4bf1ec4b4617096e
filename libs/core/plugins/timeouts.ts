import { createContext, Script } from 'node:vm';
import { LIMITS } from '#base/errors';

const HOOKS = ['onRequest', 'preCommit', 'onWrite', 'onRead', 'propose', 'derive', 'appliesTo', 'check'];
/** Nothing else runs while a hook does, so a batch of proposals may not each take the whole timeout. */
const MAX_TIMEOUTS_PER_BATCH = 3;
/** A longer gap between two steps of a loop may be other requests' work, for which a plugin must not be blamed. */
const MAX_STEP_MS = 100;

const CALL = new Script('work()');
const sandbox: { work?: () => unknown } = createContext({});

/** Those that have timed out since the event loop last turned, once for each time. */
const timedOut: object[] = [];

class Timeout extends Error {}

/** Interrupts synchronous work that takes too long, even inside a regular expression or a `try`. */
export function withTimeout<T>(work: () => T, timeoutMs: number): T {
  try {
    sandbox.work = work;
    return CALL.runInContext(sandbox, { timeout: timeoutMs, displayErrors: false }) as T;
  } catch (error) {
    const isTimeout = (error as NodeJS.ErrnoException | undefined)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    throw isTimeout ? new Timeout(`it timed out after ${timeoutMs / 1000} s`) : error;
  } finally {
    sandbox.work = undefined;
    looping = undefined;
  }
}

/** A user's plugin, with a timeout on each call of a hook. */
export function withTimeouts<Code extends object>(code: Code): Code {
  const timed = (hook: (...args: unknown[]) => unknown, args: unknown[]): unknown => {
    if (timedOut.length >= MAX_TIMEOUTS_PER_BATCH && timedOut.includes(code))
      throw new Error('it was not run, because it kept timing out in this batch');
    try {
      return withTimeout(() => hook.apply(code, args), LIMITS.pluginHookMs);
    } catch (error) {
      if (error instanceof Timeout && timedOut.push(code) === 1) setImmediate(() => timedOut.splice(0));
      throw error;
    }
  };
  const hooks = HOOKS.flatMap((name) => {
    const hook: unknown = Reflect.get(code, name);
    return typeof hook === 'function'
      ? [[name, (...args: unknown[]) => timed(hook as () => unknown, args)] as const]
      : [];
  });
  return Object.fromEntries(hooks) as Code;
}

/** How long plugins' loops have run since the event loop last turned or a hook was called, and when the last step was. */
let looping: { totalMs: number; lastStep: number } | undefined;

/** What follows an `await` runs outside `withTimeout`, so each loop of a plugin's own files calls this as well. */
export function checkLoop(): void {
  if (sandbox.work) return;
  const now = performance.now();
  if (!looping) setImmediate(() => (looping = undefined));
  looping ??= { totalMs: 0, lastStep: now };
  looping.totalMs += Math.min(now - looping.lastStep, MAX_STEP_MS);
  looping.lastStep = now;
  if (looping.totalMs > LIMITS.pluginHookMs) throw new Timeout(`it timed out after ${LIMITS.pluginHookMs / 1000} s`);
}
