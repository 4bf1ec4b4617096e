export { documentId, storedDocuments, type StoredDocument } from './document.js';
export { DOCUMENT_FORMAT, INDEX_DEFINITION } from './mapping.js';
export { openSearchReader, type FactSource, type OpenSearchReader } from './query/reader.js';
export type { SearchBackend } from './query/requests.js';
