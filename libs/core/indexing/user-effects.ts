import { LIMITS, quote } from '#base/errors';
import { parseStored, stringifyJson } from '#base/json';
import { parseUrn } from '#base/urn';
import type { Model } from '#model/registry';
import { pointIdOf, type Change, type StoredAspect } from '#core/events';
import type { BoundPlugin, DerivedEvent, Target } from '#core/plugin-sdk';

/** Runs one side effect on one change. Throws if it does, or if any of its output does not fit the model. */
export function derive(
  { entry, code }: BoundPlugin<'mclSideEffect'>,
  change: Change,
  target: Target,
  model: Model,
): StoredAspect[] {
  const { sequence, version, time, actor, changeType, systemMetadata } = change;
  const value = change.value === null ? undefined : parseStored(change.value);
  const output: unknown = code.derive(
    { ...target, sequence, time, actor, changeType, value },
    { options: entry.options, model },
  );
  if (output instanceof Promise) output.catch(() => undefined);
  if (output != null && !Array.isArray(output))
    throw new Error('derive must return a list or nothing, not a promise or a single event');
  return ((output ?? []) as DerivedEvent[]).map((event) => ({
    ...checked(event, model),
    sequence,
    version,
    time,
    actor,
    systemMetadata,
  }));
}

function checked(
  { urn, aspectName, value }: DerivedEvent,
  model: Model,
): Pick<StoredAspect, 'urn' | 'aspectName' | 'pointId' | 'value'> {
  const parsed = parseUrn(urn);
  if (!parsed.ok) throw new Error(parsed.error);
  const entity = model.entities.get(parsed.value.entityType);
  const aspect = entity?.aspects.get(aspectName);
  if (!entity || !aspect) throw new Error(`${parsed.value.entityType} has no aspect ${quote(String(aspectName))}`);
  if (aspect.name === entity.keyAspect.name) throw new Error(`${aspectName} is a key, which only a proposal can write`);
  const key = entity.keyOf(parsed.value);
  if (!key.ok) throw new Error(key.error);

  const { value: valid, problems } = aspect.check(value);
  if (problems[0])
    throw new Error(`${[aspectName, problems[0].path].filter(Boolean).join('.')}: ${problems[0].message}`);
  const text = stringifyJson(valid);
  if (Buffer.byteLength(text) > LIMITS.aspectBytes)
    throw new Error(`${aspectName} is over ${LIMITS.aspectBytes} bytes`);
  return { urn, aspectName, pointId: aspect.timeseries ? pointIdOf(valid) : '', value: text };
}
