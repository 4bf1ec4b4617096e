export { testCatalog, type TestCatalog, type TestOptions, type TestOrigin, type TestOutcome } from './test-catalog.js';
