export type { Json, JsonObject } from '#base/json';
export type { Problem } from '#base/errors';
export { encodeUrnPart, entityTypeOf, formatUrn, parseUrn, partsOf } from '#base/urn';
export * from './plugin.js';
export * from './plugin-set.js';
