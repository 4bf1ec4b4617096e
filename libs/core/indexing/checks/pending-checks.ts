import type { JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { BoundModel } from '#core/catalog';
import type { BoundPlugin, Target } from '#core/plugin-sdk';
import type { StoredEntity } from '#core/profile';
import { parentOf } from '../columns.js';
import type { IndexStore } from '../index-store.js';
import { codeChecksOf } from './declared-checks.js';
import { checkedAsset, runCheck } from './run-check.js';

/**
 * Runs the checks that are code on each asset that a commit touched. What a caller may read decides which names are one asset, and
 * whether its columns' entities count, so a check runs once for each such view and a query picks the caller's.
 */
export class PendingChecks {
  private readonly touched = new Set<string>();
  private readonly byType = new Map<string, readonly BoundPlugin<'check'>[]>();

  constructor(
    private readonly store: Pick<IndexStore, 'values' | 'checks'>,
    private readonly bound: BoundModel,
    private readonly indexedValue: (target: Target, stored: string | undefined) => JsonObject | undefined,
  ) {}

  /** A versioned aspect of the entity changed, or the names that it is joined with. */
  touch(urn: string): void {
    if (this.checksOf(urn).length > 0) this.touched.add(urn);
    const parent = parentOf(urn);
    if (parent !== undefined) this.touch(parent);
  }

  /** Must follow the flush of assets. */
  flush(): void {
    for (const urn of this.touched) {
      const views = this.store.checks.viewsOf(urn);
      const names = new Map([...new Set(views.flat())].map((name) => [name, this.nameOf(name)]));
      for (const name of names.keys()) {
        this.touched.delete(name);
        this.store.checks.clear(name);
      }
      for (const view of views) {
        const parts = view.flatMap((name) => names.get(name) ?? []);
        const [entities, columns] = [parts.map(({ entity }) => entity), parts.flatMap((part) => part.columns)];
        if (entities.some(({ aspects }) => Object.keys(aspects).length > 0)) this.check(entities, columns);
      }
    }
  }

  discard(): void {
    this.touched.clear();
  }

  private check(entities: readonly StoredEntity[], columns: readonly StoredEntity[]): void {
    const columnEntities = columns.map(({ urn }) => urn);
    for (const withColumns of columns.length > 0 ? [true, false] : [true]) {
      const asset = checkedAsset(entities, withColumns ? columns : []);
      for (const check of this.checksOf(asset.urn)) {
        const view = { names: asset.names, columnEntities, withColumns };
        this.store.checks.put(view, check.entry.name, runCheck(check, asset, this.bound.model));
      }
    }
  }

  private nameOf(urn: string): { entity: StoredEntity; columns: StoredEntity[] } {
    const columns = this.store.values.columnsOf(urn).toSorted();
    return { entity: this.entityOf(urn), columns: columns.map((column) => this.entityOf(column)) };
  }

  private entityOf(urn: string): StoredEntity {
    const { values } = this.store;
    const entityType = entityTypeOf(urn);
    const known = this.bound.model.entities.get(entityType)?.aspects;
    const aspects = values.aspectNames(urn).flatMap((aspectName) => {
      const value =
        known?.has(aspectName) && this.indexedValue({ urn, entityType, aspectName }, values.get(urn, aspectName));
      return value ? [[aspectName, value] as const] : [];
    });
    return { urn, aspects: Object.fromEntries(aspects) };
  }

  private checksOf(urn: string): readonly BoundPlugin<'check'>[] {
    const entityType = entityTypeOf(urn);
    const checks = this.byType.get(entityType) ?? codeChecksOf(this.bound, entityType);
    this.byType.set(entityType, checks);
    return checks;
  }
}
