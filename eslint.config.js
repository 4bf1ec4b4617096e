import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const TESTS = ['**/*.spec.{ts,tsx}', '**/*.fixture.ts'];
/** The libs that exist to wrap a framework. Every other lib is domain code. */
const ADAPTER_LIBS = ['http', 'key-reads', 'store', 'kafka'];

const ownFilesOnly = { regex: '^(\\.\\./)+(apps|libs|[a-z-]+/src)/', message: 'Import another lib by its #name.' };
const noApp = (...apps) => ({
  regex: `^#(${apps.join('|')})$`,
  message: 'Libs never import apps, nor one server app the other.',
});
const noFramework = {
  regex: `^(@nestjs/|typeorm|fastify|@fastify/|#(${ADAPTER_LIBS.join('|')})$)`,
  message: 'Domain libs import no Nest, TypeORM or Fastify.',
};
const kafkaInItsLib = { regex: '^kafkajs', message: 'kafkajs stays behind #kafka.' };
const restrict = (files, ...patterns) => ({
  files,
  rules: { 'no-restricted-imports': ['error', { patterns: [ownFilesOnly, ...patterns] }] },
});

export default defineConfig(
  { ignores: ['**/dist', '.cache', '.cadastre', 'coverage'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: ['error', 'always', { null: 'ignore' }] } },
  {
    files: ['{apps,libs}/**/src/**/*.{ts,tsx}'],
    ignores: TESTS,
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-module-boundary-types': 'error',
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['apps/web/src/**/*.{ts,tsx}'],
    extends: [reactHooks.configs.flat.recommended],
    languageOptions: { globals: globals.browser },
  },
  restrict(['libs/**'], noApp('coordinator', 'broker'), noFramework, kafkaInItsLib),
  restrict(
    ADAPTER_LIBS.map((lib) => `libs/${lib}/**`),
    noApp('coordinator', 'broker'),
    kafkaInItsLib,
  ),
  restrict(['libs/kafka/**'], noApp('coordinator', 'broker')),
  restrict(['apps/coordinator/**'], noApp('broker'), kafkaInItsLib),
  restrict(['apps/broker/**'], noApp('coordinator'), kafkaInItsLib),
);
