import { messageOf, type Problem } from '#base/errors';
import type { PluginEntry } from '#model/registry';
import type { Verdict } from '#core/plugin-sdk';
import { describeProblems, Refusal } from './refusal.js';

/** A plugin's fault rejects its own proposal and nothing else. */
export function pluginFailure(entry: PluginEntry, error: unknown): Refusal {
  return error instanceof Refusal ? error : new Refusal('invalid', `plugin ${entry.name} failed: ${messageOf(error)}`);
}

/** Runs a hook that must be synchronous. */
export function callPlugin<T>(entry: PluginEntry, hook: () => T): T {
  try {
    const result = hook();
    if (!(result instanceof Promise)) return result;
    result.catch(() => undefined);
    throw new Error('it returned a promise, but only onRequest may be asynchronous');
  } catch (error) {
    throw pluginFailure(entry, error);
  }
}

/** A user's plugin gets its own copy, so that one which changes its input cannot change what is stored. */
export function handTo<T>(entry: PluginEntry, input: T): T {
  return entry.file === undefined ? input : structuredClone(input);
}

export function requireAccepted(entry: PluginEntry, aspectName: string, verdict: Verdict): void {
  if (!verdict || (typeof verdict === 'object' && 'length' in verdict && verdict.length === 0)) return;
  const problems = [verdict].flat().map((item): Problem => {
    const isProblem = typeof item === 'object' && typeof item?.message === 'string';
    return isProblem ? item : { path: '', message: messageOf(item) };
  });
  if (problems.length > 0)
    throw new Refusal('invalid', `${describeProblems(aspectName, problems).join('; ')} (validator ${entry.name})`);
}
