import type { Json, JsonObject } from '#base/json';
import { compileModel, loadModel } from '#model/registry';
import { applyPatch } from './index.js';

const model = compileModel(loadModel([]).definition);

export const stamp = { time: 1000, actor: 'urn:li:corpuser:patcher' };
export const dataset = (name: string): string => `urn:li:dataset:(urn:li:dataPlatform:hive,${name},PROD)`;
export const column = (name: string): string => `urn:li:schemaField:(${dataset('t')},${name})`;

export const pointer = (...segments: string[]): string =>
  segments.map((segment) => `/${segment.replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
export const add = (path: string[], value: Json): JsonObject => ({ op: 'add', path: pointer(...path), value });
export const remove = (...path: string[]): JsonObject => ({ op: 'remove', path: pointer(...path), value: {} });

/** Patches and checks, as the coordinator does. Throws the cause of a refusal, and if the input was changed. */
export function patched(name: string, previous: JsonObject | undefined, patch: Json, time = stamp.time): JsonObject {
  const aspect = model.aspects.get(name);
  if (!aspect) throw new Error(`no aspect ${name}`);
  const result = applyPatch({
    aspect,
    model,
    previous: frozen(previous),
    patch: frozen(patch),
    stamp: { ...stamp, time },
  });
  if (!result.ok) throw new Error(result.error);
  const { value, problems } = aspect.check(result.value);
  if (problems.length > 0) throw new Error(`schema: ${JSON.stringify(problems)}`);
  return value;
}

function frozen<T>(value: T): T {
  if (typeof value === 'object' && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}
