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
  const walk = steps.reduceRight<Walk>(walkInto, (value, values) => void values.push(value));
  return {
    path: steps.map(({ segment }) => segment),
    valuesIn: (aspect) => {
      const values: Json[] = [];
      walk(aspect, values);
      return values;
    },
  };
}

/** Adds the leaves below a value to a list. */
type Walk = (value: NonNullable<Json>, values: Json[]) => void;

function walkInto(rest: Walk, { segment, selects, default: fallback }: Step): Walk {
  const walkEach = (items: readonly (Json | undefined)[], values: Json[]): void => {
    for (const item of items) if (item !== undefined && item !== null) rest(item, values);
  };
  if (selects === 'items') return (value, values) => Array.isArray(value) && walkEach(value, values);
  if (selects === 'keys') return (value, values) => isJsonObject(value) && walkEach(Object.keys(value), values);
  if (selects === 'values') return (value, values) => isJsonObject(value) && walkEach(Object.values(value), values);
  const isInherited = segment in Object.prototype;
  return (value, values) => {
    if (!isJsonObject(value)) return;
    const member = (isInherited ? getOwn(value, segment) : value[segment]) ?? fallback;
    if (member !== undefined && member !== null) rest(member, values);
  };
}
