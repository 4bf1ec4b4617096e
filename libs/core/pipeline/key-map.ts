import type { AspectKey } from '#core/events';

/** A map by aspect key. It nests by URN, because building and hashing one long string for each lookup would dominate a commit. */
export class KeyMap<Value> {
  /** Made on first use: each proposal has a map, and that of an unchanged one stays empty. */
  private entities?: Map<string, Map<string, Value>>;

  get(key: AspectKey): Value | undefined {
    return this.entities?.get(key.urn)?.get(withinEntity(key));
  }

  set(key: AspectKey, value: Value): this {
    this.entities ??= new Map();
    const ofEntity = this.entities.get(key.urn);
    if (ofEntity) ofEntity.set(withinEntity(key), value);
    else this.entities.set(key.urn, new Map<string, Value>().set(withinEntity(key), value));
    return this;
  }

  valuesOf(urn: string): Value[] {
    return [...(this.entities?.get(urn)?.values() ?? [])];
  }

  values(): Value[] {
    return [...(this.entities?.keys() ?? [])].flatMap((urn) => this.valuesOf(urn));
  }

  get isEmpty(): boolean {
    return !this.entities;
  }

  clear(): void {
    this.entities = undefined;
  }
}

function withinEntity({ aspectName, pointId }: AspectKey): string {
  return pointId === '' ? aspectName : `${aspectName} ${pointId}`;
}
