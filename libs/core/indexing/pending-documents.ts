import type { JsonObject } from '#base/json';
import { COLUMN_TYPE, entityTypeOf } from '#base/urn';
import type { AspectSpec, EntitySpec, Model } from '#model/registry';
import type { Target } from '#core/plugin-sdk';
import { isColumn, parentOf } from './columns.js';
import { buildDocument, type SearchDocument } from './document.js';
import type { IndexStore } from './index-store.js';
import { searchSchema } from './search-schema.js';

const STATUS = 'status';

interface Touched {
  readonly entity: EntitySpec;
  /** What this commit wrote, so that it is not read and parsed again. */
  readonly written: Map<string, JsonObject | undefined>;
}

export function isSearched(entity: EntitySpec, aspect: AspectSpec): boolean {
  return !aspect.timeseries && (aspect.searchFields.length > 0 || aspect.name === entity.keyAspect.name);
}

/** Writes one search document for each entity that a commit touched, however many of its aspects changed. */
export class PendingDocuments {
  private readonly touched = new Map<string, Touched>();

  constructor(
    private readonly store: Pick<IndexStore, 'values' | 'documents'>,
    private readonly model: Model,
    private readonly indexedValue: (target: Target, stored: string | undefined) => JsonObject | undefined,
  ) {}

  add(urn: string, entity: EntitySpec, aspectName: string, value: JsonObject | undefined): void {
    const entry = this.touched.get(urn) ?? { entity, written: new Map() };
    entry.written.set(aspectName, value);
    this.touched.set(urn, entry);
  }

  /** Has the document written again, though no aspect of it changed. */
  touch(urn: string, entity: EntitySpec): void {
    if (!this.touched.has(urn)) this.touched.set(urn, { entity, written: new Map() });
  }

  flush(): void {
    const schema = searchSchema(this.model);
    this.touchColumns();
    for (const [urn, entry] of this.touched)
      this.store.documents.put(urn, buildDocument(schema, urn, this.aspectsOf(urn, entry)));
    this.touched.clear();
  }

  /** From the stored values alone. */
  build(urn: string): SearchDocument | undefined {
    const entity = this.model.entities.get(entityTypeOf(urn));
    return entity && buildDocument(searchSchema(this.model), urn, this.aspectsOf(urn, { entity, written: new Map() }));
  }

  discard(): void {
    this.touched.clear();
  }

  private aspectsOf(urn: string, { entity, written }: Touched): Map<string, JsonObject> {
    const { values } = this.store;
    const aspects = new Map<string, JsonObject>();
    for (const aspectName of values.aspectNames(urn)) {
      const aspect = entity.aspects.get(aspectName);
      if (!aspect || !isSearched(entity, aspect)) continue;
      const value = written.has(aspectName)
        ? written.get(aspectName)
        : this.indexedValue({ urn, entityType: entity.name, aspectName }, values.get(urn, aspectName));
      if (value) aspects.set(aspectName, value);
    }
    if (aspects.size > 0 && this.isRemoved(parentOf(urn)))
      aspects.set(STATUS, { ...aspects.get(STATUS), removed: true });
    return aspects;
  }

  /** A column is soft-deleted and restored with its table. */
  private touchColumns(): void {
    const entity = this.model.entities.get(COLUMN_TYPE);
    if (!entity) return;
    for (const [urn, { written }] of this.touched) {
      if (!written.has(STATUS) || isColumn(urn)) continue;
      for (const column of this.store.values.columnsOf(urn))
        if (!this.touched.has(column)) this.touched.set(column, { entity, written: new Map() });
    }
  }

  private isRemoved(urn: string | undefined): boolean {
    const stored = urn && this.store.values.get(urn, STATUS);
    if (!urn || !stored) return false;
    return this.indexedValue({ urn, entityType: entityTypeOf(urn), aspectName: STATUS }, stored)?.removed === true;
  }
}
