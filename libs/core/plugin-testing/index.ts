export { testCatalog, type TestCatalog, type TestOptions, type TestOutcome } from './test-catalog.js';
