export { type EmbeddedPostgres, openEmbeddedPostgres } from './embedded-postgres.js';
export { type FolderLock, lockFolder } from './folder-lock.js';
