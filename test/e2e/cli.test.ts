import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { stringify as toYaml } from 'yaml';
import { freePorts } from '../../scripts/services/free-ports.js';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, runCli, scratchFolder, spawnCli, startServer } from '../support/server.js';

let server;
const folder = scratchFolder();
beforeAll(async () => void (server = await startServer()));
afterAll(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

const options = () => ({ cwd: folder, env: { CADASTRE_SERVER: server.url } });
const cadastre = (...args: string[]) => runCli(args, options());
const json = async (...args: string[]) => JSON.parse((await cadastre(...args, '--json')).stdout);
const entity = (urn: string) => `/api/v1/entities/${encodeURIComponent(urn)}`;
const jsonLines = (...records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(folder, name), content);
  return name;
}

describe('ingest', () => {
  it('reads a folder of mixed formats in order, and finds it unchanged the second time', async () => {
    const urn = datasetUrn('formats');
    const aspects = [{ 'com.linkedin.pegasus2avro.dataset.DatasetProperties': { name: '订单', description: null } }];
    const patch = [{ op: 'add', path: '/owners/urn:li:corpuser:b/NONE', value: {} }];
    mkdirSync(join(folder, 'out'));
    file('out/1.json', JSON.stringify({ proposedSnapshot: { DatasetSnapshot: { urn, aspects } } }));
    file('out/2.yaml', Buffer.from(`\ufeff${toYaml([tagsOf(urn, 'a')])}`, 'utf16le'));
    file('out/10.jsonl.gz', gzipSync(jsonLines(mcp(urn, 'ownership', patch, { changeType: 'PATCH' }))));
    file('out/notes.txt', 'not a record');

    expect(await cadastre('ingest', 'out', '--run-id', 'first')).toMatchObject({
      code: 0,
      stdout: 'Run: first\n3 applied, 0 unchanged, 0 rejected\n',
    });
    expect(await json('ingest', 'out')).toMatchObject({ applied: 0, unchanged: 3, rejected: 0 });
    const { changes } = (await server.get('/api/v1/changes?runId=first')).body;
    const written = changes.filter(({ aspectName }) => /Properties|Tags|ownership/.test(aspectName));
    expect(written.map(({ value }) => value)).toMatchObject([
      { name: '订单' },
      { tags: [{}] },
      { owners: [{ type: 'NONE' }] },
    ]);
  });

  it('lets each proposal stand alone, names file, line and cause, and exits 1', async () => {
    const urn = datasetUrn('partly');
    file('cut.json', `[\n${JSON.stringify(ownerOf(urn, 'a'))},\n{"entityUrn": oops}]`);
    const input = jsonLines(mcp(urn, 'status', { removed: 'no' }), { entityUrn: 7 }, tagsOf(urn, 'a'));

    const { code, stdout, stderr } = await runCli(['ingest', 'cut.json', '-'], { ...options(), input });
    expect(code).toBe(1);
    expect(stderr).toMatch(/^cut\.json:3: not valid JSON/);
    expect(stdout).toMatch(/rejected: .*removed.*\n {2}<stdin>:1 .*partly/);
    expect(stdout).toMatch(/rejected: entityUrn: expected a string.*\n {2}<stdin>:2/);
    expect(stdout).toMatch(/Run: ingest-.*\n2 applied, 0 unchanged, 2 rejected\n$/);
  });

  it('sends nothing if a path is wrong', async () => {
    const urn = datasetUrn('unsent');
    const result = await cadastre('ingest', file('unsent.json', jsonLines(tagsOf(urn, 'a'))), 'missing.json');
    expect(result).toEqual({ code: 1, stdout: '', stderr: 'cadastre: missing.json: no such file or directory\n' });
    expect((await server.get(entity(urn))).status).toBe(404);
  });
});

describe('reading', () => {
  const [source, report] = [datasetUrn('a b+c/%28d%29'), datasetUrn('quarterly_report')];
  let before: number;
  beforeAll(async () => {
    ({ sequence: before } = await server.write(
      schemaOf(source, { id: 'int', email: 'text' }),
      ownerOf(report, 'rosa'),
    ));
    await server.write(
      upstreamOf(report, source, 'email'),
      mcp(report, 'datasetProperties', { name: 'quarterly \x1b[2J\nreport' }),
    );
  });

  it("finds and shows an entity, with users' text escaped", async () => {
    for (const { stdout } of [
      await cadastre('search', 'quarterly', '--type', 'dataset'),
      await cadastre('get', report),
    ]) {
      expect(stdout).toContain('quarterly \\u001b[2J\\nreport');
      expect(stdout).toContain(report);
    }
  });

  it('shows lineage, the impact of a column, and both lineage and entity as they were', async () => {
    expect((await cadastre('lineage', report)).stdout).toBe(`${report}\n└─ ${source}\n`);
    expect((await json('lineage', source, '--column', 'email', '--impact')).affected).toEqual([
      {
        urn: `urn:li:schemaField:(${report},email)`,
        entityType: 'schemaField',
        distance: 1,
        owners: ['urn:li:corpuser:rosa'],
      },
    ]);
    expect((await json('lineage', report, '--as-of', String(before))).edges).toEqual([]);
    expect(Object.keys((await json('get', report, '--as-of', String(before))).aspects)).not.toContain(
      'datasetProperties',
    );
  });

  it('previews a breaking change with who it affects, fails only on request, and stores nothing', async () => {
    const breaking = file('breaking.json', jsonLines(schemaOf(source, { id: 'int' })));
    const { head } = (await server.get('/api/v1/changes?limit=1')).body;

    const { code, stdout } = await cadastre('ingest', '--dry-run', breaking);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /Breaking in .*\n {2}column `email` dropped\n.*\n.*quarterly_report.*urn:li:corpuser:rosa +email/,
    );
    expect((await cadastre('ingest', '--fail-on-breaking', breaking)).code).toBe(1);
    const harmless = file('harmless.json', jsonLines(schemaOf(source, { id: 'int', email: 'text', city: 'text' })));
    expect(await cadastre('ingest', '--fail-on-breaking', harmless)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('+ column `city` added'),
    });
    expect((await server.get('/api/v1/changes?limit=1')).body.head).toBe(head);
  });

  it('says so when no server answers', async () => {
    const { code, stderr } = await cadastre(
      'get',
      report,
      '--server',
      `http://127.0.0.1:${(await freePorts('unused')).unused}`,
    );
    expect(code).toBe(1);
    expect(stderr).toMatch(/^cadastre: no server answers at http:\/\/127\.0\.0\.1:\d+ .*cadastre serve.*\n$/);
  });
});

describe('the log', () => {
  it('summarises the net change between two moments', async () => {
    const [urn, added] = [datasetUrn('summed'), datasetUrn('added')];
    const since = (await server.write(schemaOf(urn, { id: 'int' }), tagsOf(urn, 'a'))).sequence;
    const until = (await server.write(tagsOf(urn), schemaOf(urn, { id: 'bigint' }), tagsOf(urn, 'a'), tagsOf(added)))
      .sequence;
    await server.write(ownerOf(urn, 'late'));

    const { stdout } = await cadastre('changes', '--since', String(since), '--until', String(until));
    expect(stdout).toContain(
      `changed ${urn}\n  schemaMetadata\n    ~ column \`id\` retyped from \`int\` to \`bigint\`  [breaking]\ncreated ${added}\n`,
    );
    expect(stdout).toMatch(/1 entity created, 1 changed, 0 deleted\n$/);
  });

  it('follows new changes, and ends quietly when its reader leaves', async () => {
    const urn = datasetUrn('followed');
    const { child, output, exited } = spawnCli(
      ['changes', '--follow', '--urn', urn, '--aspect', 'globalTags'],
      options(),
    );
    try {
      for (const count of [1, 2]) {
        await server.write(tagsOf(urn, `t${count}`));
        await eventually(() => expect(output.stdout.match(/UPSERT.*followed/g)).toHaveLength(count));
      }
      child.stdout.destroy();
      await server.write(tagsOf(urn));
      expect({ code: await exited, stderr: output.stderr }).toEqual({ code: 0, stderr: '' });
    } finally {
      child.kill();
    }
  });

  it('lists a rejection that an asynchronous sender did not see', async () => {
    const proposal = mcp(
      datasetUrn('conditional'),
      'status',
      { removed: false },
      { headers: { 'If-Version-Match': '9' } },
    );
    await server.post('/aspects?action=ingestProposalBatch', { proposals: [proposal], async: 'true' });
    expect((await cadastre('rejections')).stdout).toMatch(/async request .*conditional.* status\n {2}.*version/i);
  });
});

describe('history', () => {
  it('pages from the newest change to the oldest, each with its diff', async () => {
    const urn = datasetUrn('paged');
    await server.write(tagsOf(urn, 'a'), tagsOf(urn, 'b'), mcp(urn, 'globalTags', undefined, { changeType: 'DELETE' }));
    const path = `${entity(urn)}/history?aspect=globalTags&limit=2`;
    const first = (await server.get(path)).body;
    const second = (await server.get(`${path}&cursor=${first.cursor}`)).body;

    expect(second.cursor).toBeUndefined();
    expect([...first.changes, ...second.changes].map(({ diff }) => diff.map(({ description }) => description))).toEqual(
      [
        ['tag `urn:li:tag:b` removed'],
        ['tag `urn:li:tag:a` removed', 'tag `urn:li:tag:b` added'],
        ['tag `urn:li:tag:a` added'],
      ],
    );
  });

  it.each([
    [`${entity('urn:li:tag:a')}/history?aspect=nope`, 'no aspect'],
    [`${entity('urn:li:tag:a')}/history?cursor=x`, 'cursor'],
    [`${entity('nope')}/history`, 'not a URN'],
    ['/openapi/v2/timeline/v1/urn%3Ali%3Atag%3Aa?categories=NOPE', 'categories'],
  ])('refuses %s', async (path, cause) => {
    expect(await server.get(path)).toMatchObject({ status: 400, text: expect.stringContaining(cause) });
  });
});

describe('operations', () => {
  it('shows the run that took a tag away, and restores the tag only when told to', async () => {
    const urn = datasetUrn('retagged');
    const tags = async () => (await server.get(entity(urn))).body.aspects.globalTags.value.tags;
    await server.write(tagsOf(urn, 'by-hand'));
    await cadastre(
      'ingest',
      '--run-id',
      'night/ly',
      file('night.json', jsonLines(tagsOf(urn, 'by-run'), ownerOf(urn, 'a'))),
    );
    await server.write(ownerOf(urn, 'b'));

    expect((await cadastre('history', urn)).stdout).toMatch(
      /globalTags v2 .* in run night\/ly\n {2}- tag `urn:li:tag:by-hand` removed/,
    );
    expect((await cadastre('runs')).stdout).toMatch(/^RUN .*\nnight\/ly .* 2 /);
    expect((await cadastre('runs', 'show', 'night/ly')).stdout).toContain('+ tag `urn:li:tag:by-run` added');
    const preview = await cadastre('runs', 'rollback', 'night/ly');
    expect(preview).toMatchObject({ code: 1, stderr: expect.stringContaining('pass --yes') });
    expect(preview.stdout).toMatch(/\+ tag `urn:li:tag:by-hand` added\nkept .* ownership: edited later/);
    expect(await tags()).toEqual([{ tag: 'urn:li:tag:by-run' }]);

    expect(await json('runs', 'rollback', 'night/ly', '--yes')).toMatchObject({ restored: 1, kept: 1 });
    expect(await tags()).toEqual([{ tag: 'urn:li:tag:by-hand' }]);
  });

  it('exports a present that ingests unchanged, and leaves no file if it fails', async () => {
    expect((await cadastre('export', '--current', 'now.json.gz')).code).toBe(0);
    const tally = await json('ingest', 'now.json.gz');
    expect(tally).toMatchObject({ applied: 0, rejected: 0, brokenFiles: [] });
    expect(tally.unchanged).toBeGreaterThan(10);

    expect((await cadastre('export', 'lost.jsonl', '--server', `${server.url}/elsewhere`)).code).toBe(1);
    expect(readdirSync(folder).filter((name) => name.startsWith('lost'))).toEqual([]);
  });

  it('purges and trims, after which history says what is gone and verify passes', async () => {
    const urn = datasetUrn('leaky');
    await server.write(mcp(urn, 'datasetProperties', { description: 'hunter2' }), tagsOf(urn, 'a'), tagsOf(urn, 'b'));
    expect(await json('purge', urn, '--aspect', 'datasetProperties')).toMatchObject({ erased: 1 });
    const { stdout } = await cadastre('history', urn);
    expect(stdout).toContain('(the value was purged)');
    expect(stdout + (await cadastre('export')).stdout).not.toContain('hunter2');

    const { sequence } = await server.write(ownerOf(urn, 'a'));
    expect((await cadastre('trim', '--before', String(sequence))).stdout).toMatch(/^\d+ changes dropped/);
    expect((await server.get(`${entity(urn)}/history?aspect=globalTags`)).body.changes).toMatchObject([
      { erased: 'trimmed', diff: [] },
    ]);
    expect(await cadastre('verify')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Log.*: ok .*\nReplica: ok /),
    });
  });
});
