import { parseStored } from '#base/json';
import { entityTypeOf } from '#base/urn';
import { checkUrn, type Model } from '#model/registry';
import type { BoundModel } from '#core/catalog';
import type { Draft } from '#core/events';
import type { DerivedEvent } from '#core/plugin-sdk';

/** Runs the MCL side effects for one change. Throws if one fails, or derives what the model does not allow. */
export function derivedBy({ model, plugins }: BoundModel, change: Draft): DerivedEvent[] {
  const { urn, aspectName, sequence, time, actor, changeType } = change;
  const target = { urn, entityType: entityTypeOf(urn), aspectName };
  return plugins.matching('mclSideEffect', target, changeType).flatMap(({ entry, code }) => {
    const value = change.value === null ? undefined : parseStored(change.value);
    const events =
      code.derive({ ...target, sequence, time, actor, changeType, value }, { options: entry.options, model }) ?? [];
    const problem = events.map((event) => problemWith(event, model)).find(Boolean);
    if (problem) throw new Error(`plugin ${entry.name} derived an event that does not fit the model: ${problem}`);
    return events;
  });
}

function problemWith({ urn, aspectName, value }: DerivedEvent, model: Model): string | undefined {
  const located = checkUrn(model, urn);
  if (!located.ok) return located.error;
  const aspect = located.value.entity.aspects.get(aspectName);
  if (!aspect) return `${located.value.entity.name} has no aspect "${aspectName}"`;
  const [problem] = aspect.check(value).problems;
  return problem && `${aspectName}.${problem.path}: ${problem.message}`;
}
