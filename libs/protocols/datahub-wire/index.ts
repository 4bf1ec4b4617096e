export { readProposal } from './proposal.js';
export { snapshotProposals } from './snapshot.js';
export { readSystemMetadata, systemMetadataOf } from './system-metadata.js';
export { unescapeUrn } from './unescape-urn.js';
export { genericAspectOf, type GenericAspect } from './generic-aspect.js';
export { requireAccepted, requireChecked } from './accepted.js';
export { withBytesDecoded } from './aspect-bytes.js';
export { rejectionsOfTrace, traceparentOf } from './trace-id.js';
export * from './entity-change-events.js';
