import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { runCli, scratchFolder } from '../support/server.js';

const scratch = scratchFolder();
const model = join(scratch, 'My Model');

beforeAll(async () => expect(await runCli(['model', 'new', model])).toMatchObject({ code: 0 }));
afterAll(() => rmSync(scratch, { recursive: true }));

function editedCopy(name: string, file: string, from: string, to: string): string {
  const copy = join(scratch, name);
  cpSync(model, copy, { recursive: true });
  writeFileSync(join(copy, file), readFileSync(join(copy, file), 'utf8').replace(from, to));
  return copy;
}

it('scaffolds a model that passes its check and its own test', async () => {
  expect(await runCli(['model', 'check', model, '--json'])).toEqual({
    code: 0,
    stdout: '{"entities":1,"aspects":1}\n',
    stderr: '',
  });
  expect(execFileSync(process.execPath, ['--test', '--test-reporter=tap'], { cwd: model, encoding: 'utf8' })).toContain(
    '# pass 2',
  );
});

it('does not scaffold over other files', async () => {
  expect(await runCli(['model', 'new', model])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('it is not empty'),
  });
});

it('locates a change that is not compatible with an earlier version', async () => {
  const changed = editedCopy('changed', 'pdl/ServiceLevel.pdl', 'optional int', 'optional string');
  const { code, stdout } = await runCli(['model', 'check', changed, '--against', model, '--json']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toEqual({
    errors: [expect.stringMatching(/ServiceLevel\.pdl:13:3: .*"freshnessHours" changed from int to string/)],
  });
});

it('locates the entry of a plugin that does not load', async () => {
  const broken = editedCopy('broken', 'plugins/critical-needs-contact.ts', 'export const', 'export konst');
  expect(await runCli(['model', 'check', broken])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/entity-registry\.yml:10:7: plugin .* does not load/),
  });
});

it('writes the reference to standard output and types to a file', async () => {
  const types = join(scratch, 'generated', 'aspects.ts');
  const [docs] = await Promise.all([
    runCli(['model', 'docs', model]),
    runCli(['model', 'types', model, '--out', types]),
  ]);
  expect(docs.stdout).toContain('### serviceLevel');
  expect(readFileSync(types, 'utf8')).toContain('serviceLevel: ServiceLevel;');
});
