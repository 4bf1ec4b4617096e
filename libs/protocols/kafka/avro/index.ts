export { incompatibility } from './compatibility.js';
export { decode } from './decode.js';
export { encode } from './encode.js';
export * from './envelopes.js';
export { frame, unframe } from './framing.js';
export { type AvroSchema, parseSchema } from './schema.js';
