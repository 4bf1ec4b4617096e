import { getOwn, isJsonObject, memberOf, setOwn, type Json } from '#base/json';
import { KeyIndex, startsWith, type Collection } from './collection.js';
import { BadPatch, type Path } from './operation.js';
import type { Shape } from './shape.js';
import type { Steps } from './steps.js';

const NESTED = '␟';

interface Slot {
  readonly keys: Path;
  item: Json | undefined;
}

/** Records addressed by their key fields, or with no key fields, scalars addressed by their own text. */
export class KeyedItems implements Collection {
  readonly depth: number;
  private readonly slots: KeyIndex<Slot>;

  constructor(
    items: readonly Json[],
    private readonly fields: readonly string[],
    private readonly shape: Shape,
    steps: Steps,
  ) {
    this.slots = new KeyIndex(steps);
    this.depth = Math.max(fields.length, 1);
    for (const item of items) this.slots.add({ keys: this.keysOf(item), item });
  }

  find(keys: Path): Json[] {
    return itemsIn(this.slotsAt(keys));
  }

  open(keys: Path): Json[] {
    const found = this.find(keys);
    if (found.length > 0) return found;
    const item = this.completed(this.shape.empty(), keys);
    this.store(keys, item);
    return [item];
  }

  /** Keys in the value win over those of the path. */
  put(keys: Path, value: Json): void {
    const item = this.completed(value, keys);
    const own = this.keysOf(item);
    this.shape.restamp(item, this.find(own)[0]);
    if (!startsWith(own, keys)) this.remove(keys);
    this.store(own, item);
  }

  remove(keys: Path): void {
    for (const slot of this.slotsAt(keys)) slot.item = undefined;
  }

  items(): Json[] {
    return itemsIn(this.slots.all);
  }

  private store(keys: Path, item: Json): void {
    this.remove(keys);
    const [slot] = this.slotsAt(keys);
    if (slot) slot.item = item;
    else this.slots.add({ keys, item });
  }

  private slotsAt(path: Path): readonly Slot[] {
    return this.slots.under(path.map((key, at) => this.canonical(key, at)));
  }

  /** Python writes the double 2 as `2.0`. */
  private canonical(key: string, at: number): string {
    const field = this.fields[at];
    const shape = field === undefined ? this.shape : this.shape.member(field);
    const number = shape.type?.kind === 'double' || shape.type?.kind === 'float';
    return number ? keyText(shape.fromText(key)) : key;
  }

  private keysOf(item: Json): Path {
    if (this.fields.length === 0) return [keyText(item)];
    return this.fields.map((field) => keyText(field.split(NESTED).reduce<Json | undefined>(memberOf, item)));
  }

  /** Fills in from the path what the value leaves out. */
  private completed(value: Json, keys: Path): Json {
    if (this.fields.length === 0) {
      if (isJsonObject(value) && Object.keys(value).length === 0) return this.shape.fromText(keys[0] ?? '');
      return this.shape.scalarItem(value);
    }
    if (!isJsonObject(value)) throw new BadPatch('the value must be an object');
    for (const [at, field] of this.fields.entries()) {
      const key = keys[at];
      if (key && !field.includes(NESTED) && (getOwn(value, field) ?? null) === null) {
        setOwn(value, field, this.shape.member(field).fromText(key));
      }
    }
    return value;
  }
}

function itemsIn(slots: readonly Slot[]): Json[] {
  return slots.map((slot) => slot.item).filter((item) => item !== undefined);
}

/** A union is named by what it holds, and a missing field by the empty key. */
function keyText(value: Json | undefined): string {
  if (value === undefined || value === null || Array.isArray(value)) return '';
  if (!isJsonObject(value)) return String(value);
  const members = Object.values(value);
  return members.length === 1 ? keyText(members[0]) : '';
}
