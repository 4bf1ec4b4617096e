import { didYouMean, ok, refused, type Result } from '#base/errors';
import { getOwn, isJsonObject, type Json } from '#base/json';
import type { Type } from '#model/pdl';
import type { Model, ResolvedType } from '#model/registry';

/** The names that lead to a field. Arrays on the way stand for each of their items, and `*` for each value of a map. */
export type Selector = readonly string[];

export interface Selected {
  /** As errors show it: `rules[2].threshold`. */
  readonly path: string;
  readonly value: Json | undefined;
}

/** Reads `rules.threshold`. It may be spelled `rules[].threshold` too, or with slashes like an annotation's path. */
export function parseSelector(text: string): Selector {
  return text
    .replace(/\[\*?\]/g, '')
    .split(text.includes('/') ? '/' : '.')
    .filter(Boolean);
}

/** Every place that the selector names. Where a field on the way is absent, that field is the place. */
export function select(value: Json | undefined, selector: Selector, path = ''): Selected[] {
  const [name, ...rest] = selector;
  if (name === undefined || value === undefined) return [{ path, value }];
  if (Array.isArray(value))
    return value.flatMap((item, at) => select(item, name === '*' ? rest : selector, `${path}[${at}]`));
  if (!isJsonObject(value)) return [];
  const keys = name === '*' ? Object.keys(value) : [name];
  return keys.flatMap((key) => select(getOwn(value, key), rest, path ? `${path}.${key}` : key));
}

/** Like `select`, but gives each item of a selected array and leaves out what is absent. */
export function selectLeaves(value: Json, selector: Selector): Selected[] {
  const leaves = ({ path, value }: Selected): Selected[] => {
    if (Array.isArray(value)) return value.flatMap((item, at) => leaves({ path: `${path}[${at}]`, value: item }));
    return value === undefined ? [] : [{ path, value }];
  };
  return select(value, selector).flatMap(leaves);
}

/** A copy in which `change` has been applied to each of the leaves that `selectLeaves` gives. */
export function mapLeaves(value: Json, selector: Selector, change: (leaf: Json) => Json): Json {
  const [name, ...rest] = selector;
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, name === '*' ? rest : selector, change));
  if (name === undefined) return change(value);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]): [string, Json | undefined] => [
    key,
    child !== undefined && (name === '*' || name === key) ? mapLeaves(child, rest, change) : child,
  ]);
  return Object.fromEntries(entries);
}

/** The type of the leaves that the selector names within a type. */
export function selectType(model: Model, type: ResolvedType, selector: Selector): Result<ResolvedType> {
  const [name, ...rest] = selector;
  if (type.kind === 'array') return selectType(model, model.resolve(type.items), name === '*' ? rest : selector);
  if (name === undefined) return ok(type);
  const children = childrenOf(type);
  const child = type.kind === 'map' ? type.values : children.get(name);
  if (!child) return refused(`there is no field "${name}".${didYouMean(name, children.keys())}`);
  return selectType(model, model.resolve(child), rest);
}

function childrenOf(type: ResolvedType): Map<string, Type> {
  if (type.kind === 'record') return new Map(type.fields.map((field) => [field.name, field.type]));
  return new Map(type.kind === 'union' ? type.members.map((member) => [member.key, member.type]) : []);
}
