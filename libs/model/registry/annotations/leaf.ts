import { getOwn, isJsonObject, type Json } from '#base/json';
import type { Type } from '#model/pdl';
import type { Leaf, ResolvedType } from '../model.js';
import type { TypeIndex } from '../type-index.js';

/** One segment of a path, with what it selects. */
export interface Step {
  readonly segment: string;
  readonly selects: 'field' | 'member' | 'items' | 'values' | 'keys';
  readonly type: Type;
  readonly default?: Json;
}

/** The ways into a type. */
export function stepsInto(type: ResolvedType): Step[] {
  switch (type.kind) {
    case 'record':
      return type.fields.map((field) => ({
        segment: field.name,
        selects: 'field',
        type: field.type,
        default: field.default,
      }));
    case 'union':
      return type.members.map((member) => ({ segment: member.key, selects: 'member', type: member.type }));
    case 'array':
      return [{ segment: '*', selects: 'items', type: type.items }];
    case 'map':
      return [
        { segment: '$key', selects: 'keys', type: { kind: 'string' } },
        { segment: '*', selects: 'values', type: type.values },
      ];
    default:
      return [];
  }
}

/** Nothing if the path leaves the schema. */
export function stepsAlong(types: TypeIndex, start: Type, path: readonly string[]): Step[] | undefined {
  const steps: Step[] = [];
  for (const segment of path) {
    const step = stepsInto(types.resolve(steps.at(-1)?.type ?? start)).find((next) => next.segment === segment);
    if (!step) return undefined;
    steps.push(step);
  }
  return steps;
}

export function leafAt(steps: readonly Step[]): Leaf {
  return {
    path: steps.map(({ segment }) => segment),
    valuesIn: (aspect) => {
      const values: Json[] = [];
      collect(aspect, steps, 0, values);
      return values;
    },
  };
}

function collect(value: Json | undefined, steps: readonly Step[], at: number, values: Json[]): void {
  if (value === undefined || value === null) return;
  const step = steps[at];
  if (!step) values.push(value);
  else if (step.selects === 'items') {
    if (Array.isArray(value)) for (const item of value) collect(item, steps, at + 1, values);
  } else if (!isJsonObject(value)) return;
  else if (step.selects === 'field' || step.selects === 'member') {
    collect(getOwn(value, step.segment) ?? step.default, steps, at + 1, values);
  } else {
    for (const item of step.selects === 'keys' ? Object.keys(value) : Object.values(value))
      collect(item, steps, at + 1, values);
  }
}
