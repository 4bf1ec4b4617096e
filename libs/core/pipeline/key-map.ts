import { appendTo } from '#base/multimap';
import { assetOf } from '#base/urn';
import type { AspectKey } from '#core/events';

/** A map by aspect key. It nests by URN, because building and hashing one long string for each lookup would dominate a commit. */
export class KeyMap<Value> {
  /** Made on first use: each proposal has a map, and that of an unchanged one stays empty. */
  private entities?: Map<string, Map<string, Value>>;
  /** By entity, the URNs of its columns. */
  private columns?: Map<string, string[]>;

  get(key: AspectKey): Value | undefined {
    return this.entities?.get(key.urn)?.get(withinEntity(key));
  }

  set(key: AspectKey, value: Value): this {
    this.entities ??= new Map();
    const ofEntity = this.entities.get(key.urn);
    if (ofEntity) ofEntity.set(withinEntity(key), value);
    else {
      this.entities.set(key.urn, new Map<string, Value>().set(withinEntity(key), value));
      this.noteColumn(key.urn);
    }
    return this;
  }

  valuesOf(urn: string): Value[] {
    return [...(this.entities?.get(urn)?.values() ?? [])];
  }

  valuesOfColumns(urn: string): Value[] {
    return (this.columns?.get(urn) ?? []).flatMap((column) => this.valuesOf(column));
  }

  values(): Value[] {
    return [...(this.entities?.keys() ?? [])].flatMap((urn) => this.valuesOf(urn));
  }

  get isEmpty(): boolean {
    return !this.entities;
  }

  clear(): void {
    this.entities = this.columns = undefined;
  }

  private noteColumn(urn: string): void {
    const parent = assetOf(urn);
    if (parent !== urn) appendTo((this.columns ??= new Map<string, string[]>()), parent, urn);
  }
}

function withinEntity({ aspectName, pointId }: AspectKey): string {
  return pointId === '' ? aspectName : `${aspectName} ${pointId}`;
}
