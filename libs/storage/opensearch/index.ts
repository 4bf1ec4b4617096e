export { documentId, storedDocuments, type StoredDocument } from './document.js';
export { DOCUMENT_FORMAT, INDEX_DEFINITION } from './mapping.js';
