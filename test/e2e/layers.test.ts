import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from '@jest/globals';
import { ROOT } from '../support/server.js';

const REFUSED = [
  ['libs/base/json/a.js', "import '#core/events';", 'imports only from the layers above it'],
  ['libs/core/pipeline/a.js', "export * from '#storage/postgres';", 'imports only from the layers above it'],
  ['libs/server/http/a.js', "import '#protocols/native';", 'imports only from the layers above it'],
  ['libs/protocols/native/a.js', "import '#coordinator';", 'imports only from the layers above it'],
  ['libs/protocols/restli/a.js', "import '#storage/postgres';", 'reaches storage through a port'],
  ['libs/protocols/restli/a.js', "import '../../storage/sqlite/index.js';", 'by its #layer/name'],
  ['libs/protocols/restli/a.js', "await import('../native/index.js');", 'by its #layer/name'],
  ['libs/protocols/restli/a.js', "import '#protocols/openapi';", 'Protocols share only datahub-wire'],
  ['libs/protocols/druid/a.js', "export { requireAccess } from '#core/access';", 'behind the ports'],
  ['libs/protocols/druid/a.js', "export const f = (who) => who.can('READ', '');", 'behind the ports'],
  ['libs/core/catalog/a.js', "import '@nestjs/common';", 'belongs to another layer'],
  ['libs/protocols/kafka/a.js', "import 'kafkajs';", 'belongs to another layer'],
  ['apps/broker/src/a.js', "import '#coordinator';", 'never import each other'],
];
const ALLOWED = [
  ['libs/core/pipeline/a.js', "import '#model/registry'; import '#core/events'; import './decide.js';"],
  ['libs/protocols/restli/a.js', "import '#protocols/datahub-wire/files'; import '#server/http';"],
  ['libs/protocols/native/sync/a.js', "import '../route.js';"],
  ['apps/coordinator/src/a.js', "import '#storage/postgres'; import '#protocols/native';"],
];

const LINT = `
  import { ESLint } from 'eslint';
  const eslint = new ESLint();
  const said = {};
  for (const [filePath, text] of JSON.parse(process.argv[1]))
    said[filePath + text] = (await eslint.lintText(text, { filePath }))[0].messages.map(({ message }) => message);
  console.log(JSON.stringify(said));`;

let said;
beforeAll(async () => {
  const args = ['--input-type=module', '--eval', LINT, JSON.stringify([...REFUSED, ...ALLOWED])];
  said = JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: ROOT })).stdout);
});

it.each(REFUSED)('the linter refuses, in %s, %s', (file, text, reason) => {
  expect(said[file + text]).toEqual([expect.stringContaining(reason)]);
});

it.each(ALLOWED)('the linter allows, in %s, %s', (file, text) => {
  expect(said[file + text]).toEqual([]);
});
