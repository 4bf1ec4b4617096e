export { modelReference } from './reference.js';
export { modelTypes } from './typescript.js';
