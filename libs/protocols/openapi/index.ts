export { aspectBody, entityBodies, nestedBody, versionOf } from './bodies.js';
export type { AspectBody, Dialect, EntityBody, Version } from './bodies.js';
export { aspectNamed, entityNamed, findAspect, locateIn } from './path-names.js';
export { readAspects, type Wanted } from './read-aspects.js';
export { commaSeparated } from './query-lists.js';
export { openApiDocument } from './document/document.js';
