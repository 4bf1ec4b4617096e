import { rmSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from '@jest/globals';
import {
  CATALOG,
  described,
  FINANCE,
  HR,
  inDomain,
  inRun,
  ledger,
  ownedByTeam,
  returns,
  salaries,
  TAX,
  writeRoles,
} from '../support/granted-catalog.js';
import { ownerOf, schemaOf, tagsOf } from '../support/proposals.js';
import { datasetUrn, eventually, mcp, scratchFolder, startServer } from '../support/server.js';
import { startReceiver } from '../support/webhook-receiver.js';

// access.test.ts sends every route as a role with such grants, on a broker too.

const folder = scratchFolder();
const { authFile, as } = writeRoles(folder);
const id = encodeURIComponent;
let receiver, server, loaded;

const send = (who: string, ...proposals) => server.post('/api/v1/proposals', proposals, as(who));
async function write(...proposals) {
  const { status, text, body } = await send('admin', ...proposals);
  if (status !== 200) throw new Error(text);
  return body.sequence;
}
const get = (who: string, path: string) => server.get(`/api/v1/${path}`, as(who));
const stored = async (urn: string, aspect: string) =>
  (await get('admin', `entities/${id(urn)}`)).body.aspects?.[aspect]?.value;
const head = async () => (await server.get('/sync/head', as('admin'))).body.sequence;
const rollBack = (who: string, run: string) => server.post(`/api/v1/runs/${run}/rollback`, undefined, as(who));

beforeAll(async () => {
  receiver = await startReceiver();
  server = await startServer([
    'serve',
    '--auth',
    authFile,
    '--models',
    'examples/checks',
    '--agent-writes',
    '--webhook-allow',
    receiver.host,
  ]);
  await eventually(async () => expect((await server.get('/ready')).status).toBe(200));
  loaded = await write(...CATALOG);
  const refused = [ledger, salaries].map((urn) => ({ ...described(urn, 'again'), changeType: 'CREATE' }));
  await server.post('/aspects?action=ingestProposalBatch', { proposals: refused, async: 'true' }, as('admin'));
});

afterAll(async () => {
  await server.stop();
  receiver.close();
  rmSync(folder, { recursive: true });
});

describe('a grant by domain', () => {
  it.each([
    'search?q=money&facets=owners,domains,tags',
    'search?merge=true&type=dataset&facets=domains',
    'search?type=schemaField',
    'autocomplete?q=fin',
    'ask?q=what+money+was+paid',
    `lineage/${id(ledger)}?direction=downstream`,
    `lineage/${id(ledger)}/columns?direction=downstream`,
    `impact/${id(ledger)}?column=amount`,
    `assets/${id(returns)}`,
    `entities/${id(returns)}/history`,
    'changes?limit=1000',
    'rejections?counts=true',
    'runs/load',
    'sheet?columns=true',
    'export?current',
  ])('answers %s as a grant of the same names does', async (path) => {
    const [byDomain, byName] = [await get('fin', path), await get('named', path)];
    expect([byDomain.status, byDomain.text]).toEqual([200, expect.stringMatching(/fin\.(ledger|returns)/)]);
    expect(byDomain.text).not.toContain('salaries');
    expect(byDomain.text).toBe(byName.text);
  });

  it.each(['checks', 'browse', 'runs', 'runs/load/summary'])('counts %s in the same way', async (path) => {
    const [all, byDomain, byName] = await Promise.all(['admin', 'fin', 'named'].map((who) => get(who, path)));
    expect([byDomain.status, byDomain.text]).toEqual([200, byName.text]);
    expect(byDomain.text).not.toBe(all.text);
  });

  it('follows the present, in the past and in the log too', async () => {
    const seen = async (urn: string) => [
      (await get('fin', `entities/${id(urn)}?asOf=${loaded}`)).status,
      (await get('fin', `changes?urn=${id(urn)}`)).body.changes.length > 0,
      (await get('fin', 'search?type=dataset')).body.results.some((hit) => hit.urn === urn),
    ];
    const nesting = (urn: string, parentDomain?: string) => mcp(urn, 'domainProperties', { name: 'd', parentDomain });
    await write(nesting(TAX), nesting(HR, FINANCE));
    expect([await seen(returns), await seen(salaries)]).toEqual([
      [403, false, false],
      [200, true, true],
    ]);
    await write(nesting(TAX, FINANCE), nesting(HR));
    expect([await seen(returns), await seen(salaries)]).toEqual([
      [200, true, true],
      [403, false, false],
    ]);
  });
});

describe('an owner', () => {
  it('is told of breaks in what her group owns, and of no others', async () => {
    const subscription = { name: 'mine', url: `${receiver.url}/mine`, filter: { query: 'money', types: ['dataset'] } };
    expect((await server.post('/api/v1/subscriptions', subscription, as('ana'))).body.assets).toBe(1);
    await write(...[salaries, ledger].map((urn) => schemaOf(urn, { total: 'text' })));
    await eventually(() => expect(receiver.at('/mine')).toHaveLength(1));
    const [{ body, text }] = receiver.at('/mine');
    expect([body.changes.map(({ urn }) => urn), text]).toEqual([[ledger], expect.not.stringContaining('salaries')]);
    expect((await get('ana', 'alerts')).body.alerts).toMatchObject([{ asset: ledger, owned: true }]);
  });

  const edits = {
    async GraphQL(urn: string, text: string) {
      const query = 'mutation ($input: DescriptionUpdateInput!) { updateDescription(input: $input) }';
      return server.post(
        '/api/graphql',
        { query, variables: { input: { resourceUrn: urn, description: text } } },
        as('olga'),
      );
    },
    async 'an agent'(asset: string, description: string) {
      const params = { name: 'edit_asset', arguments: { asset, description } };
      return server.post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params }, as('olga'));
    },
    CSV: (urn: string, text: string) =>
      server.post('/api/v1/sheet', { file: btoa(`urn,description\n"${urn}",${text}`) }, as('olga')),
  };

  it.each(Object.entries(edits))('edits her own asset by %s, and nobody else’s', async (way, edit) => {
    await write(ownerOf(returns, 'olga'));
    await edit(returns, way);
    expect(await stored(returns, 'editableDatasetProperties')).toMatchObject({ description: way });
    const before = await head();
    expect((await edit(salaries, way)).text).toContain('lacks WRITE');
    expect(await head()).toBe(before);
  });

  it('previews her edit, and undoes it without the grant to roll back', async () => {
    const edit = inRun('edit-1', [tagsOf(returns, 'gold')]);
    const preview = await server.post('/api/v1/proposals?dryRun', [described(ledger, 'Draft')], as('ana'));
    expect(preview.body.changes).toMatchObject([{ urn: ledger, value: { description: 'Draft' } }]);
    expect((await send('olga', ...edit)).status).toBe(200);
    expect((await rollBack('olga', 'edit-1')).body).toMatchObject({ deleted: 1 });
  });

  it('is refused at once by an asynchronous route, whether or not the entity exists', async () => {
    const replyTo = async (urn: string) => {
      const body = { proposal: ownerOf(urn, 'ana'), async: 'true' };
      const { status, text } = await server.post('/aspects?action=ingestProposal', body, as('ana'));
      return [status, text.replaceAll(urn, 'URN')];
    };
    const existing = await replyTo(salaries);
    expect([existing[0], await replyTo(datasetUrn('absent'))]).toEqual([403, existing]);
  });

  it('gains nothing by making another table a sibling of hers, and cannot join it as a twin', async () => {
    expect((await send('ana', mcp(ledger, 'siblings', { siblings: [salaries], primary: true }))).status).toBe(200);
    expect((await get('ana', `assets/${id(ledger)}`)).body.names).toEqual([ledger]);
    expect((await get('ana', `whoami?urn=${id(salaries)}`)).body.actions).toEqual([]);
    const join = await server.post('/api/v1/twins', { decision: 'join', names: [returns, salaries] }, as('olga'));
    expect(join.status).toBe(403);
  });

  it('rolls back the run that made a table hers, with more columns than one commit takes', async () => {
    const wide = datasetUrn('wide');
    const columns = Array.from({ length: 300 }, (_, at) => tagsOf(`urn:li:schemaField:(${wide},c${at})`, 'gold'));
    await write(...inRun('wide', [ownedByTeam(wide), ...columns]));
    expect((await rollBack('ana', 'wide')).body).toMatchObject({ entitiesDeleted: 301, kept: 0 });
  });

  it('cannot roll back a run that also changed what is not hers', async () => {
    expect(await rollBack('ana', 'load')).toMatchObject({ status: 403, text: expect.stringContaining('lacks WRITE') });
  });
});

describe('a writer who reads by tag', () => {
  it('cannot bring the tag back by a rollback, of which nothing is then logged', async () => {
    const [open, last] = [datasetUrn('a.open'), datasetUrn('z.closed')];
    await write(tagsOf(open, 'public'), tagsOf(last, 'public'));
    const between = Array.from({ length: 250 }, (_, at) => inDomain(datasetUrn(`m.${at}`), HR));
    await write(...inRun('closing', [described(open, 'Open'), ...between, tagsOf(last)]));
    const before = await head();
    expect(await rollBack('etl', 'closing')).toMatchObject({
      status: 403,
      text: expect.stringContaining('may not widen'),
    });
    expect(await head()).toBe(before);
  });

  it('cannot add it by an OpenLineage event', async () => {
    const eventWith = (key: string) => ({
      eventTime: '2026-01-01T00:00:00Z',
      producer: 'test',
      dataset: { namespace: 'postgres', name: 'hr.salaries', facets: { tags: { tags: [{ key, value: '' }] } } },
    });
    const refused = await server.post('/api/v1/lineage', eventWith('public'), as('etl'));
    expect(refused).toMatchObject({ status: 403, text: expect.stringContaining('may not widen') });
    expect((await server.post('/api/v1/lineage', eventWith('private'), as('etl'))).status).toBe(200);
  });
});
