import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import { datasetUrn, mcp, startServer } from '../support/server.js';

const tag = (name, value = name, rest = {}) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name: value }, rest);
const entityPath = (urn) => `/api/v1/entities/${encodeURIComponent(urn)}`;

/** What the log promises, on whichever database `databaseArgs` names. */
export function describeLog(databaseArgs) {
  describe('the log', () => {
    let server;
    const head = async () => (await server.get('/sync/head')).body;
    beforeAll(async () => (server = await startServer(['coordinator', ...databaseArgs()])));
    afterAll(() => server.stop());

    it('answers each proposal in order, with the sequence of its commit', async () => {
      await server.write(tag('same'));
      const reply = await server.post('/api/v1/proposals?atomic=false', [
        tag('new'),
        tag('same'),
        tag('bad', 3),
        'junk',
      ]);
      expect(reply.status).toBe(422);
      expect(reply.body.results).toMatchObject([
        { status: 'applied', urn: 'urn:li:tag:new', aspectName: 'tagProperties', version: 1 },
        { status: 'unchanged', version: 1 },
        { status: 'rejected', error: expect.stringContaining('tagProperties.name') },
        { status: 'rejected' },
      ]);
      expect([reply.body.sequence, Number(reply.headers.get('cadastre-sequence'))]).toEqual(
        Array(2).fill((await head()).sequence),
      );
    });

    it('stores longs, NUL, lone surrogates and any script exactly', async () => {
      const urn = datasetUrn('订单 "\\{,}'.replace(',', '%2C'));
      const value = '{"timestampMillis":1,"rowCount":9223372036854775807,"messageId":"a\\u0000b\\ud800订🚀"}';
      const sent = JSON.stringify([mcp(urn, 'datasetProfile', 'VALUE')]).replace('"VALUE"', () => value);
      const { body } = await server.post('/api/v1/proposals', sent);
      expect((await server.get(`${entityPath(urn)}/timeseries/datasetProfile`)).text).toContain(value);
      expect((await server.get(`/api/v1/changes?after=${body.sequence - 4}`)).text).toContain(value);
    });

    it('shows a dry run its changes and stores none', async () => {
      const { sequence } = await server.write(tag('dry', 'before'));
      const { body } = await server.post('/api/v1/proposals?dryRun', [tag('dry', 'after')]);
      expect(body.changes).toMatchObject([
        { value: { name: 'after' }, previousValue: { name: 'before' }, diff: [{ path: 'name' }] },
      ]);
      expect((await head()).sequence).toBe(sequence);
    });

    it('stores a rejection that its sender cannot see', async () => {
      const proposal = tag('late', 'x', { changeType: 'UPDATE' });
      expect(
        (await server.post('/aspects?action=ingestProposalBatch', { proposals: [proposal], async: 'true' })).status,
      ).toBe(200);
      expect((await server.get('/api/v1/rejections')).body.rejections).toMatchObject([
        { urn: 'urn:li:tag:late', source: 'async', reason: expect.stringContaining('UPDATE needs') },
      ]);
    });

    it('chains concurrent writes without a gap, in pages that end where requests end', async () => {
      let cursor = await head();
      await Promise.all(Array.from({ length: 30 }, (_, at) => server.write(tag(`a${at}`), tag(`b${at}`))));
      const seen = [];
      for (const end = (await head()).sequence; cursor.sequence < end;) {
        const { body } = await server.get(`/sync/delta?after=${cursor.sequence}&afterId=${cursor.id}&limit=5`);
        expect(body.changes.at(-1)).toMatchObject({ endsRequest: true, sequence: body.through });
        for (const change of body.changes) {
          expect(change).toMatchObject({ sequence: cursor.sequence + 1, previousId: cursor.id });
          seen.push((cursor = change));
        }
      }
      expect(seen).toHaveLength(120);
    });

    it('refuses a cursor of another log', async () => {
      const { sequence } = await head();
      for (const query of [`after=${sequence + 1}`, `after=${sequence}&afterId=other`, 'after=2&afterId=other']) {
        expect((await server.get(`/sync/delta?${query}`)).status).toBe(409);
      }
    });

    it('holds a filtered long-poll until a change matches', async () => {
      const waiting = server.get(
        `/api/v1/changes?after=${(await head()).sequence}&wait=60&entityType=corpuser&aspect=status`,
      );
      await server.write(tag('unwanted'));
      const { sequence } = await server.write(mcp('urn:li:corpuser:wanted', 'status', {}));
      expect((await waiting).body).toMatchObject({
        changes: [{ urn: 'urn:li:corpuser:wanted', aspectName: 'status' }],
        through: sequence,
      });
    });

    it('streams server-sent events that resume after the last one seen', async () => {
      const { sequence } = await server.write(tag('sse', 'one'));
      const reply = await fetch(`${server.url}/api/v1/changes?after=0&urn=urn:li:tag:sse`, {
        headers: { accept: 'text/event-stream', 'last-event-id': String(sequence) },
      });
      await server.write(tag('sse', 'two'));
      let text = '';
      for await (const chunk of reply.body) if ((text += Buffer.from(chunk).toString()).includes('two')) break;
      expect(text.match(/^id: .*/gm)).toEqual([`id: ${sequence + 1}`]);
    });

    it('reads old versions and past moments', async () => {
      const first = await server.write(tag('past', 'one'));
      const { time } = (await server.get(entityPath('urn:li:tag:past'))).body.aspects.tagProperties;
      await new Promise((resolve) => setTimeout(resolve, 5));
      await server.write(tag('past', 'two'), tag('past', 'three'));
      const path = entityPath('urn:li:tag:past');
      const nameAt = async (asOf) => (await server.get(`${path}?asOf=${asOf}`)).body.aspects.tagProperties.value.name;
      const nameOf = async (version) =>
        (await server.get(`${path}/aspects/tagProperties?version=${version}`)).body.value?.name;
      expect([await nameAt(first.sequence), await nameAt(new Date(time).toISOString())]).toEqual(['one', 'one']);
      expect(await Promise.all([0, 1, -1, 4].map(nameOf))).toEqual(['three', 'one', 'two', undefined]);
      expect((await server.get(`${path}?asOf=1`)).status).toBe(404);
    });

    it.each([
      ['POST', '/api/v1/proposals', '{"a":', 400, /not JSON/],
      ['POST', '/api/v1/proposals', '{}', 400, /array of proposals/],
      ['POST', '/api/v1/proposals', '['.repeat(9000) + ']'.repeat(9000), 400, /limit of 128/],
      ['POST', '/api/v1/proposals', JSON.stringify(Array(10_001).fill({})), 413, /limit of 10000/],
      ['POST', '/api/v1/proposals?atomic=maybe', '[]', 400, /^atomic: /],
      ['GET', '/api/v1/changes?urn=%00', undefined, 400, /^urn: /],
      ['GET', '/api/v1/entities/%E0%A4%A', undefined, 400, /not a valid url/],
      ['GET', '/api/v1/entities/urn:li:tag:a?asOf=yesterday', undefined, 400, /neither a sequence nor an ISO time/],
      ['GET', '/api/v1/search?q=a', undefined, 421, /broker/],
    ])('answers bad input with a problem that names the cause (%#)', async (method, path, body, status, detail) => {
      const reply = await server.request(method, path, body);
      expect(reply.headers.get('content-type')).toMatch('application/problem+json');
      expect(reply.body).toMatchObject({ status, detail: expect.stringMatching(detail) });
    });

    it('has every acknowledged write after kill -9', async () => {
      const acknowledged = [];
      const writers = Array.from({ length: 8 }, async (_, writer) => {
        for (let at = 0; ; at++) {
          await server.write(tag(`k${writer}-${at}`));
          if (acknowledged.push(`urn:li:tag:k${writer}-${at}`) === 100) await server.kill();
        }
      });
      await Promise.allSettled(writers);
      const killed = server;
      server = await startServer(['coordinator', '--data', killed.data, ...databaseArgs()]);
      const stopRestarted = server.stop;
      server.stop = () => stopRestarted().then(killed.stop);

      expect(acknowledged.length).toBeGreaterThanOrEqual(100);
      const statuses = await Promise.all(acknowledged.map(async (urn) => (await server.get(entityPath(urn))).status));
      expect(new Set(statuses)).toEqual(new Set([200]));
      expect((await server.post('/api/v1/verify/log')).body.problems).toEqual([]);
    });
  });
}
