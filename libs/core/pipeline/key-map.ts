import { appendTo } from '#base/multimap';
import { assetOf } from '#base/urn';
import type { AspectKey } from '#core/events';

/** A map by aspect key. It nests by URN, because building and hashing one long string for each lookup would dominate a commit. */
export class KeyMap<Value> {
  /** Made on first use: each proposal has a map, and that of an unchanged one stays empty. */
  private entities?: Map<string, Map<string, Value>>;
  /** By entity, the URNs of its columns. Only a delete asks, so it is made then. */
  private columns?: Map<string, string[]>;
  /** An entity's keys are mostly asked for one after the other. */
  private lastUrn = '';
  private last?: Map<string, Value>;

  get(key: AspectKey): Value | undefined {
    return this.entityOf(key.urn)?.get(withinEntity(key));
  }

  set(key: AspectKey, value: Value): this {
    this.entities ??= new Map();
    let ofEntity = this.entityOf(key.urn);
    if (!ofEntity) {
      this.entities.set(key.urn, (this.last = ofEntity = new Map<string, Value>()));
      if (this.columns) noteColumn(this.columns, key.urn);
    }
    ofEntity.set(withinEntity(key), value);
    return this;
  }

  valuesOf(urn: string): Value[] {
    return [...(this.entities?.get(urn)?.values() ?? [])];
  }

  valuesOfColumns(urn: string): Value[] {
    if (!this.columns) {
      this.columns = new Map();
      for (const each of this.entities?.keys() ?? []) noteColumn(this.columns, each);
    }
    return (this.columns.get(urn) ?? []).flatMap((column) => this.valuesOf(column));
  }

  values(): Value[] {
    return [...(this.entities?.keys() ?? [])].flatMap((urn) => this.valuesOf(urn));
  }

  get isEmpty(): boolean {
    return !this.entities;
  }

  clear(): void {
    this.entities = this.columns = this.last = undefined;
  }

  private entityOf(urn: string): Map<string, Value> | undefined {
    if (this.entities && urn !== this.lastUrn) {
      this.lastUrn = urn;
      this.last = this.entities.get(urn);
    }
    return this.last;
  }
}

function noteColumn(columns: Map<string, string[]>, urn: string): void {
  const parent = assetOf(urn);
  if (parent !== urn) appendTo(columns, parent, urn);
}

function withinEntity({ aspectName, pointId }: AspectKey): string {
  return pointId === '' ? aspectName : `${aspectName} ${pointId}`;
}
