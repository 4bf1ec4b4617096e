import type { JsonObject } from '#base/json';
import type { Rejection } from './receipt.js';
import type { Keep } from './source.js';

/**
 * Makes writes whose values, and even whose keys, follow from what is stored. They stand or fall together, and each is
 * authorized, mutated and validated like a proposal. It runs inside the commit, maybe more than once, so it must be pure.
 * Before that it runs against an empty catalog, and request validators judge what it writes there.
 */
export type Plan = (planner: Planner) => void;

/** What a plan reads includes what it has written. */
export interface Planner {
  readonly keep: Keep;
  read(urn: string, aspectName: string, pointId?: string): JsonObject | undefined;
  exists(urn: string): boolean;
  canWrite(urn: string): boolean;
  /** An `UPSERT`. With `stated` it is like a patch: it states those items, and what it changes in the stored value. */
  put(urn: string, aspectName: string, value: JsonObject, stated?: JsonObject): void;
  /** Of one point, one aspect or the whole entity. */
  remove(urn: string, aspectName?: string, pointId?: string): void;
  refuse(code: Rejection['code'], message: string): never;
}
