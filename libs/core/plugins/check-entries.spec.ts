import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from '@jest/globals';
import { compileModel, loadModel } from '#model/registry';
import { problemInSearches } from '#core/indexing';
import { loadPlugins } from './load-plugins.js';

const folder = mkdtempSync(join(tmpdir(), 'cadastre-checks-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function load(yaml: string) {
  writeFileSync(join(folder, 'entity-registry.yml'), `id: rules\n${yaml}`);
  writeFileSync(join(folder, 'rule.js'), 'export const rule = { preCommit() {} };');
  const loaded = loadModel([folder]);
  const problems = loaded.locateMissing(await loadPlugins(loaded.definition, [folder]));
  if (problems.length > 0) throw new Error(problems.join('\n'));
}
const checks = (...entries: string[]) =>
  `plugins:\n  checks:\n${entries.map((entry) => `    - { ${entry} }\n`).join('')}`;

describe('an entry of checks', () => {
  it.each([
    [checks('name: a, for: x'), /yml:4:.*either "must" or "file"/],
    [checks('name: a, must: x'), /yml:4:.*for: expected a search/],
    [checks('name: a b, for: x, must: y'), /only letters, digits/],
    [checks('name: a, for: x, must: y', 'name: A, for: x, must: y'), /yml:5:.*"A" is already declared at .*yml:4/],
    [checks('name: a, for: x, must: "ownrs:*"'), /yml:4:.*must: "ownrs" is not a search field. Did you mean "owners"/],
    [checks('name: rule, for: x, file: rule.js'), /exports no check as "rule"/],
    ['checks: []', /"checks" belongs directly under "plugins"/],
  ])('is refused with its place: %j', async (yaml, message) => {
    await expect(load(yaml)).rejects.toThrow(message);
  });
});

describe("a check's search", () => {
  const model = compileModel(loadModel([]).definition);
  const problemIn = (text) => problemInSearches(model, { description: '', for: text });

  it.each([
    '*',
    'orders "and: more"',
    'type:dataset -tag:legacy owner:"Jane Doe" rowCount:>0',
    'type:dataset (tag:pii OR NOT term:*)',
    'urn:li:tag:pii',
    'tags:urn:li:tag:pii customProperties.team:*',
  ])('may be %s', (text) => {
    expect(problemIn(text)).toBeUndefined();
  });

  it.each([
    ['type:datset', 'Did you mean "dataset"'],
    ['tag:a OR ownrs:*', 'Did you mean "owners"'],
    ['owners: *', 'not of the form field:value'],
    ['env=PROD', 'not of the form field:value'],
    ['type:dataset and env:PROD', '"and" would be searched for as a word'],
    ['tag:a or tag:b', '"or" would be searched for as a word'],
    ['(tag:a tag:b)', '"(tag" is not a search field'],
    ['rowCount:>many', 'many'],
    ['tag:a OR -failedChecks:other', 'cannot use the results of checks'],
  ])('may not be %s', (text, message) => {
    expect(problemIn(text)).toContain(message);
  });
});
