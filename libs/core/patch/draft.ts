import { quote } from '#base/errors';
import { getOwn, isJsonObject, setOwn, stringifyJson, type Json, type JsonObject } from '#base/json';
import type { Collection } from './collection.js';
import { ColumnLineage } from './column-lineage.js';
import { KeyedItems } from './keyed-items.js';
import { BadPatch, type Path } from './operation.js';
import type { Shape } from './shape.js';
import { Steps, STEPS_PER_COPY } from './steps.js';
import { keysOf, type ArrayKeys, type Template } from './templates.js';

const INDEX = /^(?:0|[1-9]\d*|-)$/;
const MOVES_PER_STEP = 500;
const FIELD_NAME = /^[A-Za-z_]\w*$/;

/** A value in the draft, with its schema and the field names that lead to it. */
interface Node {
  readonly value: Json;
  readonly shape: Shape;
  readonly fields: readonly string[];
}

/** What a whole path addresses. */
interface Place {
  read(): Json | undefined;
  add(value: Json): void;
  replace(value: Json): void;
  remove(): void;
}

/** A copy of an aspect that operations edit in place, addressing array items by key wherever keys are known. */
export class Draft {
  private readonly root: Node & { readonly value: JsonObject };
  private readonly collections = new Map<Json[], Collection>();
  private readonly steps = new Steps();

  constructor(
    start: JsonObject,
    shape: Shape,
    private readonly template: Template,
    private readonly arrayKeys?: ReadonlyMap<string, readonly string[]>,
  ) {
    this.root = { value: copyOf(start), shape, fields: [] };
  }

  read(path: Path): Json | undefined {
    return this.current(this.places(path, false)[0]?.read());
  }

  /** Creates missing parents. */
  add(path: Path, value: Json): void {
    for (const place of this.receiving(value, this.places(path, true))) place.add(copyOf(value));
  }

  replace(path: Path, value: Json): void {
    const places = this.places(path, false).filter((place) => place.read() !== undefined);
    if (places.length === 0) throw new BadPatch('there is nothing to replace; use "add"');
    for (const place of this.receiving(value, places)) place.replace(copyOf(value));
  }

  /** Removing what is absent changes nothing. */
  remove(path: Path): void {
    for (const place of this.places(path, false)) place.remove();
  }

  result(): JsonObject {
    for (const array of this.collections.keys()) this.flush(array);
    return this.root.value;
  }

  /** Writes a collection back to its array. */
  private flush(array: Json[]): void {
    const items = this.collections.get(array)?.items() ?? [...array];
    this.collections.delete(array);
    array.length = 0;
    for (const item of items) array.push(item);
  }

  /** A copy that shows what the open collections beneath the value hold. */
  private current(value: Json | undefined): Json | undefined {
    if (Array.isArray(value))
      return (this.collections.get(value)?.items() ?? value).map((item) => this.current(item) ?? null);
    if (!isJsonObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, this.current(member)]));
  }

  /** Items with equal keys each get a copy of the value. */
  private receiving(value: Json, places: Place[]): Place[] {
    if (places.length > 1) this.steps.take((places.length - 1) * stringifyJson(value).length);
    return places;
  }

  private places([first, ...rest]: Path, create: boolean): Place[] {
    if (first === undefined) return [wholePlace(this.root.value)];
    return this.placesIn(this.root, [this.template.aliases?.get(first) ?? first, ...rest], create);
  }

  private placesIn(node: Node, path: Path, create: boolean): Place[] {
    const { value } = node;
    if (Array.isArray(value)) return this.placesInArray(node, value, path, create);
    if (isJsonObject(value)) return this.placesInObject(node, value, path, create);
    throw new BadPatch(`${node.fields.join('.')} holds a single value, so it has no ${quote(path[0] ?? '')}`);
  }

  private placesInObject(node: Node, object: JsonObject, [name = '', ...rest]: Path, create: boolean): Place[] {
    const member = { shape: node.shape.member(name), fields: [...node.fields, name] };
    const known = node.shape.type?.kind !== 'record' || FIELD_NAME.test(name) || Object.hasOwn(object, name);
    if (!known) throw new BadPatch(`${quote(name)} is not a field of ${node.fields.join('.') || 'the aspect'}`);
    if (rest.length === 0) return [this.memberPlace(object, name, member)];
    const value = getOwn(object, name) ?? (create ? member.shape.empty() : undefined);
    if (value === undefined) return [];
    setOwn(object, name, value);
    return this.placesIn({ ...member, value }, rest, create);
  }

  private placesInArray(node: Node, array: Json[], path: Path, create: boolean): Place[] {
    const descend = (items: Json[], rest: Path): Place[] =>
      items.flatMap((value) => this.placesIn({ value, shape: node.shape.item(), fields: node.fields }, rest, create));
    const keys = this.keysFor(node, path[0]);
    if (keys) {
      const collection = this.collectionOf(array, keys, node.shape);
      if (path.length <= collection.depth) return [keyedPlace(collection, path)];
      const own = path.slice(0, collection.depth);
      return descend(create ? collection.open(own) : collection.find(own), path.slice(collection.depth));
    }
    if (this.collections.has(array)) {
      this.flush(array);
      this.steps.take(array.length * STEPS_PER_COPY);
    }
    const at = indexIn(array, path[0] ?? '', node);
    // Adding or removing there moves the items after it, which is quick.
    if (path.length === 1) this.steps.take(Math.max(array.length - at, 0) / MOVES_PER_STEP);
    if (path.length === 1) return [indexPlace(array, at)];
    if (create && at >= array.length) throw new BadPatch(`${node.fields.join('.')} has no item ${at}`);
    return descend(array.slice(at, at + 1), path.slice(1));
  }

  private memberPlace(object: JsonObject, name: string, member: Omit<Node, 'value'>): Place {
    const keys = this.namedKeys(member.fields);
    const add = (value: Json): void => {
      member.shape.restamp(value, getOwn(object, name));
      setOwn(object, name, keys ? this.wholeArray(value, keys, member.shape) : value);
    };
    const remove = (): void => {
      if (keys && Object.hasOwn(object, name)) setOwn(object, name, []);
      else Reflect.deleteProperty(object, name);
    };
    return { read: () => getOwn(object, name), add, replace: add, remove };
  }

  /** A keyed array that is set whole: a list is taken in its order, duplicates included, and nested maps item by item. */
  private wholeArray(value: Json, keys: ArrayKeys, shape: Shape): Json {
    if (Array.isArray(value)) return keys.length === 0 ? value.map((item) => shape.item().scalarItem(item)) : value;
    if (!isJsonObject(value)) return value;
    const array: Json[] = [];
    putAll(this.collectionOf(array, keys, shape), [], value);
    return array;
  }

  private namedKeys(fields: readonly string[]): ArrayKeys | undefined {
    return this.arrayKeys?.get(fields.join('/')) ?? keysOf(this.template, fields);
  }

  /** The patch's own keys come first. Where it names none, a number is an index, unless a plain patch's template has keys. */
  private keysFor({ fields, shape }: Node, segment = ''): ArrayKeys | undefined {
    if (INDEX.test(segment)) return this.arrayKeys ? this.arrayKeys.get(fields.join('/')) : this.namedKeys(fields);
    const kind = shape.item().type?.kind;
    return this.namedKeys(fields) ?? (kind === 'string' || kind === 'enum' ? [] : undefined);
  }

  private collectionOf(array: Json[], keys: ArrayKeys, shape: Shape): Collection {
    const collection =
      this.collections.get(array) ??
      (keys === 'columnLineage'
        ? new ColumnLineage(array, this.steps)
        : new KeyedItems(array, keys, shape.item(), this.steps));
    this.collections.set(array, collection);
    return collection;
  }
}

function wholePlace(root: JsonObject): Place {
  const add = (value: Json): void => {
    if (!isJsonObject(value)) throw new BadPatch('an aspect must be an object');
    for (const name of Object.keys(root)) Reflect.deleteProperty(root, name);
    for (const [name, member] of Object.entries(value)) setOwn(root, name, member ?? null);
  };
  const remove = (): never => {
    throw new BadPatch('a patch cannot remove the whole aspect; propose a DELETE');
  };
  return { read: () => root, add, replace: add, remove };
}

/** Fewer keys than an item has address all the items beneath them, which are given as a list or as nested maps. */
function keyedPlace(collection: Collection, keys: Path): Place {
  const single = keys.length === collection.depth;
  const add = (value: Json): void => {
    if (!single) collection.remove(keys);
    putAll(collection, keys, value);
  };
  const read = (): Json | undefined => {
    const found = collection.find(keys);
    return single || found.length === 0 ? found[0] : found;
  };
  const remove = (): void => {
    collection.remove(keys);
  };
  return { read, add, replace: add, remove };
}

function putAll(collection: Collection, keys: Path, value: Json): void {
  if (keys.length === collection.depth) collection.put(keys, value);
  else if (Array.isArray(value) && collection instanceof KeyedItems) {
    for (const item of value) collection.put(keys, item);
  } else if (isJsonObject(value)) {
    for (const [key, member] of Object.entries(value)) putAll(collection, [...keys, key], member ?? null);
  } else throw new BadPatch(`the path must give all ${collection.depth} keys of an item`);
}

function indexPlace(array: Json[], at: number): Place {
  return {
    read: () => array[at],
    add(value) {
      if (at > array.length) throw new BadPatch(`index ${at} is past the end of an array of ${array.length}`);
      array.splice(at, 0, value);
    },
    replace: (value) => void array.splice(at, 1, value),
    remove: () => void array.splice(at, 1),
  };
}

function indexIn(array: Json[], segment: string, { fields }: Node): number {
  if (INDEX.test(segment)) return segment === '-' ? array.length : Number(segment);
  throw new BadPatch(
    `${quote(segment)} is not an index of ${fields.join('.')}; name its key fields in "arrayPrimaryKeys"`,
  );
}

function copyOf<T extends Json | undefined>(value: T): T;
function copyOf(value: Json | undefined): Json | undefined {
  if (Array.isArray(value)) return value.map((item) => copyOf(item));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, copyOf(member)]));
}
