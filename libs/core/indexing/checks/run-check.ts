import { messageOf } from '#base/errors';
import { isJsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import type { BoundPlugin, CheckedAsset } from '#core/plugin-sdk';
import { schemaOf, statementsOf, type StoredEntity } from '#core/profile';

const MAX_PROBLEMS = 100;
const MAX_PROBLEM_LENGTH = 500;

export interface CheckResult {
  /** `errored` if the check threw, and `skipped` if it says that it does not apply. */
  readonly outcome: 'passed' | 'failed' | 'errored' | 'skipped';
  readonly problems: readonly string[];
}

/** An asset as its profile shows it, from its names, the primary one first, and the entities of their columns. */
export function checkedAsset(names: readonly StoredEntity[], columnEntities: readonly StoredEntity[]): CheckedAsset {
  const urn = names[0]?.urn ?? '';
  return {
    urn,
    entityType: entityTypeOf(urn),
    names: names.map((name) => name.urn),
    ...statementsOf(names),
    ...schemaOf(names, columnEntities),
    aspects: Object.fromEntries(names.toReversed().flatMap(({ aspects }) => Object.entries(aspects))),
  };
}

/** Never throws. */
export function runCheck({ entry, code }: BoundPlugin<'check'>, asset: CheckedAsset, model: Model): CheckResult {
  const context = { options: entry.options, model };
  try {
    if (code.appliesTo && !settled(code.appliesTo(asset, context))) return { outcome: 'skipped', problems: [] };
    const verdict = settled(code.check(asset, context));
    if (typeof verdict === 'boolean') throw new Error('check must return what is wrong, or nothing: not true or false');
    const problems = [verdict ?? []].flat().filter(Boolean).map(problemText);
    const more = problems.length > MAX_PROBLEMS ? [`and ${problems.length - MAX_PROBLEMS} more`] : [];
    return {
      outcome: problems.length > 0 ? 'failed' : 'passed',
      problems: [...problems.slice(0, MAX_PROBLEMS), ...more],
    };
  } catch (error) {
    return { outcome: 'errored', problems: [problemText(error)] };
  }
}

function settled(result: unknown): unknown {
  if (!(result instanceof Promise)) return result;
  result.catch(() => undefined);
  throw new Error('it returned a promise, but a check must be synchronous');
}

function problemText(problem: unknown): string {
  const { path, message } = isJsonObject(problem) ? problem : {};
  const text = typeof message === 'string' ? message : messageOf(problem);
  return (typeof path === 'string' && path ? `${path}: ${text}` : text).slice(0, MAX_PROBLEM_LENGTH).toWellFormed();
}
