import { availableParallelism } from 'node:os';

const swc = {
  jsc: {
    target: 'es2022',
    parser: { syntax: 'typescript', decorators: true },
    transform: { legacyDecorator: true, decoratorMetadata: true },
  },
};
const relativeImports = { '^(\\.{1,2}/.*)\\.js$': '$1' };

const base = {
  testEnvironment: 'node',
  extensionsToTreatAsEsm: ['.ts'],
  transform: { '\\.ts$': ['@swc/jest', swc] },
  moduleNameMapper: relativeImports,
  modulePathIgnorePatterns: ['<rootDir>/.cache'],
};

/** Specs run the source. The other tests run the build, because processes and worker threads need JavaScript. */
export default {
  testTimeout: 120_000,
  // Much of a test's time goes on waiting for a process, so a worker for every core is faster even on two.
  maxWorkers: Math.min(availableParallelism(), 4),
  projects: [
    {
      ...base,
      displayName: 'unit',
      testMatch: ['<rootDir>/{apps,libs,test/suites}/**/*.spec.ts'],
      moduleNameMapper: { ...relativeImports, '^#([a-z]+/[a-z/-]+)$': '<rootDir>/libs/$1/index.ts' },
    },
    { ...base, displayName: 'e2e', testMatch: ['<rootDir>/test/e2e/**/*.test.ts'] },
    { ...base, displayName: 'full', testMatch: ['<rootDir>/test/full/**/*.test.ts'] },
  ],
};
