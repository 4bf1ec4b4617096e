import type { Database } from 'better-sqlite3';
import type { JsonObject } from '#base/json';
import type { AspectSpec, EntitySpec, Model } from '#model/registry';
import { searchWriter } from '../search/index.js';
import type { Updater } from './effect.js';
import type { IndexedValue } from './indexed-value.js';

interface Touched {
  readonly urn: string;
  readonly entity: EntitySpec;
  /** What this transaction wrote, so that it is not read and parsed again. */
  readonly written: Map<string, JsonObject | undefined>;
}

export function isSearched(entity: EntitySpec, aspect: AspectSpec): boolean {
  return !aspect.timeseries && (aspect.searchFields.length > 0 || aspect.name === entity.keyAspect.name);
}

/** Writes one search document for each entity that a transaction touched, however many of its aspects changed. */
export function searchUpdater(db: Database, model: Model, indexedValue: IndexedValue): Updater {
  const writer = searchWriter(db, model);
  const namesOf = db.prepare<[number], string>('SELECT aspect FROM aspects WHERE node = ? ORDER BY aspect').pluck();
  const valueOf = db
    .prepare<[number, string], string>('SELECT value FROM aspects WHERE node = ? AND aspect = ?')
    .pluck();
  const touched = new Map<number, Touched>();

  function aspectsOf(node: number, { urn, entity, written }: Touched): Map<string, JsonObject> {
    const aspects = new Map<string, JsonObject>();
    for (const aspectName of namesOf.all(node)) {
      const aspect = entity.aspects.get(aspectName);
      if (!aspect || !isSearched(entity, aspect)) continue;
      const value = written.has(aspectName)
        ? written.get(aspectName)
        : indexedValue({ urn, entityType: entity.name, aspectName }, valueOf.get(node, aspectName));
      if (value) aspects.set(aspectName, value);
    }
    return aspects;
  }

  return {
    handle(event) {
      const { urn, node, spec } = event;
      if (!spec || !isSearched(spec.entity, spec.aspect)) return;
      const entry = touched.get(node) ?? { urn, entity: spec.entity, written: new Map() };
      entry.written.set(event.aspectName, event.indexed());
      touched.set(node, entry);
    },
    flush() {
      for (const [node, entry] of touched) writer.update(entry.urn, aspectsOf(node, entry));
      touched.clear();
    },
    discard() {
      touched.clear();
    },
  };
}
