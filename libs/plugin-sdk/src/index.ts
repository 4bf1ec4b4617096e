export type { Json, JsonObject } from '#json';
export type { Problem } from '#problem';
export { encodeUrnPart, entityTypeOf, formatUrn, parseUrn, partsOf } from '#urn';
export * from './plugin.js';
export * from './plugin-set.js';
