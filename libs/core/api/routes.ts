import type { z } from 'zod';
import { ASSET_ROUTES } from './assets.js';
import { CHANGE_ROUTES } from './changes.js';
import { CHECK_ROUTES } from './checks.js';
import { ENTITY_ROUTES } from './entities.js';
import { LINEAGE_ROUTES } from './lineage.js';
import { MAINTENANCE_ROUTES } from './maintenance.js';
import { PIPELINE_ROUTES } from './pipelines.js';
import { PROPOSAL_ROUTES } from './proposals.js';
import { REJECTION_ROUTES } from './rejections.js';
import { RUN_ROUTES } from './runs.js';
import { SEARCH_ROUTES } from './search.js';
import { SHEET_ROUTES } from './sheets.js';
import { SIGN_IN_ROUTES } from './sign-in.js';
import { SUBSCRIPTION_ROUTES } from './subscriptions.js';
import { SYNC_ROUTES } from './sync.js';
import { TWIN_ROUTES } from './twins.js';

type Declared = typeof PROPOSAL_ROUTES &
  typeof ENTITY_ROUTES &
  typeof ASSET_ROUTES &
  typeof CHECK_ROUTES &
  typeof TWIN_ROUTES &
  typeof CHANGE_ROUTES &
  typeof SEARCH_ROUTES &
  typeof LINEAGE_ROUTES &
  typeof RUN_ROUTES &
  typeof PIPELINE_ROUTES &
  typeof SHEET_ROUTES &
  typeof REJECTION_ROUTES &
  typeof MAINTENANCE_ROUTES &
  typeof SIGN_IN_ROUTES &
  typeof SUBSCRIPTION_ROUTES &
  typeof SYNC_ROUTES;

/** The native API. Its request checks, its reply types, its part of the OpenAPI document and every client come from this. */
export const ROUTES: Declared = {
  ...PROPOSAL_ROUTES,
  ...ENTITY_ROUTES,
  ...ASSET_ROUTES,
  ...CHECK_ROUTES,
  ...TWIN_ROUTES,
  ...CHANGE_ROUTES,
  ...SEARCH_ROUTES,
  ...LINEAGE_ROUTES,
  ...RUN_ROUTES,
  ...PIPELINE_ROUTES,
  ...SHEET_ROUTES,
  ...REJECTION_ROUTES,
  ...MAINTENANCE_ROUTES,
  ...SIGN_IN_ROUTES,
  ...SUBSCRIPTION_ROUTES,
  ...SYNC_ROUTES,
};

export type RouteKey = keyof Declared;

type NamesIn<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | NamesIn<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;
type Part<Key extends RouteKey, Name extends string> =
  Declared[Key] extends Record<Name, infer Schema> ? z.output<Schema> : unknown;

export type PathOf<Key extends RouteKey> = Record<NamesIn<Key>, string>;
export type QueryOf<Key extends RouteKey> = Part<Key, 'query'>;

/** A route's path parameters and its query, parsed. */
export type Input<Key extends RouteKey> = PathOf<Key> & QueryOf<Key>;
export type Body<Key extends RouteKey> = Part<Key, 'body'>;
export type Reply<Key extends RouteKey> = Part<Key, 'reply'>;

/** The routes whose reply may have a `cursor`. */
export type PagedRouteKey = { [Key in RouteKey]: 'cursor' extends keyof Reply<Key> ? Key : never }[RouteKey];
