import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { see, seeNo, startVisit } from '../support/browser.js';
import { datahubIngest } from '../support/datahub.js';
import { ownerOf, schemaOf, tagsOf, upstreamOf } from '../support/proposals.js';
import { datasetUrn, mcp, ROOT } from '../support/server.js';
import {
  ana,
  asBen,
  browser,
  button,
  expectAccessible,
  heading,
  link,
  page,
  profile,
  server,
  setUpWebCatalog,
  stored,
  tokens,
  write,
} from '../support/web-catalog.js';
import { act, choose, notices, pick, seeNotice, undo } from '../support/web-edits.js';

setUpWebCatalog();

const dialog = () => page.getByRole('dialog');
const section = (name: string) => page.getByRole('region', { name, exact: true });
const field = (name: string) => page.getByLabel(name, { exact: true });
const tagsOn = async (urn: string) =>
  (await stored(urn, 'globalTags'))?.tags.map(({ tag }) => tag.replace('urn:li:tag:', '')).sort();

let runs = 0;
/** A new run of the pipeline `nightly`. */
function ingest(...proposals: object[]) {
  const systemMetadata = { runId: `nightly-${++runs}`, pipelineName: 'nightly' };
  return write(...proposals.map((proposal) => ({ ...proposal, systemMetadata })));
}

async function submit(verb: string) {
  await dialog().getByRole('button', { name: verb, exact: true }).click();
  await seeNo(dialog());
}

async function describeAs(text: string, within = page.locator('body')) {
  await within.getByRole('button', { name: 'Edit description' }).click();
  await field('Description').fill(text);
  await button('Save').click();
  await see(within.getByRole('button', { name: 'Edit description' }));
}

describe('the vocabulary', () => {
  async function create(label: string, name: string, parent?: string) {
    await link('Create').click();
    await button(label).click();
    await field('Name').fill(name);
    if (parent) await choose(parent, parent);
    await button(`Create ${label.toLowerCase()}`).click();
    await see(heading(name));
  }

  it('creates, renames, moves, retires and restores', async () => {
    await page.goto('/');
    await create('Term group', 'Logistics');
    await create('Term', 'Lead time (days)', 'Logistics');
    const term = 'urn:li:glossaryTerm:Lead time %28days%29';
    const info = { name: 'Lead time (days)', definition: '', termSource: 'INTERNAL' };
    expect(await stored(term, 'glossaryTermInfo')).toEqual({ ...info, parentNode: 'urn:li:glossaryNode:Logistics' });

    await act('Rename…');
    await field('Name').fill('net revenue');
    await see(dialog().getByText('exists already'));
    await expectAccessible();
    await field('Name').fill('Lead time');
    await submit('Rename');
    await act('Move…');
    await button('Remove Logistics').click();
    await submit('Move to the top');
    expect(await stored(term, 'glossaryTermInfo')).toEqual({ ...info, name: 'Lead time' });

    await act('Retire…');
    await see(dialog().getByText('Nothing refers to it'));
    await submit('Retire');
    expect(await stored(term, 'status')).toEqual({ removed: true });
    await act('Restore');
    await seeNotice('Saved: restore Lead time');
    expect(await stored(term, 'status')).toEqual({ removed: false });

    await create('Data product', 'Delivery report');
    await create('Tag', 'urgent');
    await undo('create the tag');
    expect((await server.get('/api/v1/entities/urn:li:tag:urgent', asBen)).status).toBe(404);
  });

  it('refuses a name that is taken and a move into itself, and deletes a domain, which has no status', async () => {
    await page.goto('/');
    await create('Domain', 'Transport');
    await create('Domain', 'Rail', 'Transport');
    await page.goto('/ui/create?type=domain');
    await field('Name').fill('Rail');
    await button('Create domain').click();
    await see(page.getByRole('alert').getByText('urn:li:domain:Rail exists already'));
    await expectAccessible();

    await page.goto(profile('urn:li:domain:Transport'));
    await act('Move…');
    await choose('Rail', 'Rail');
    await button('Move').click();
    await see(dialog().getByRole('alert'));
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('422')]);
    await button('Cancel').click();
    await act('Retire…');
    await see(dialog().getByRole('link', { name: 'Rail' }));
    await expectAccessible();
    await submit('Retire');
    expect(await stored('urn:li:domain:Rail', 'domainProperties')).toMatchObject({ name: 'Rail' });
    expect((await server.get('/api/v1/entities/urn:li:domain:Transport', asBen)).status).toBe(404);
    await undo('retire Transport');
    expect(await stored('urn:li:domain:Transport', 'domainProperties')).toEqual({ name: 'Transport' });
  });

  it('creates an entity of a custom type, with the fields that its model requires', async () => {
    await page.goto('/ui/create?type=qualityRule');
    await field('Name').fill('Has an id');
    await field('Condition').fill('id is not null');
    await field('Dimension').selectOption('VALIDITY');
    await field('Identifier').fill('has-id');
    await button('Create quality rule').click();
    await see(heading('Has an id'));
    expect(await stored('urn:li:qualityRule:has-id', 'qualityRuleInfo')).toEqual({
      name: 'Has an id',
      condition: 'id is not null',
      dimension: 'VALIDITY',
      datasets: [],
    });
  });
});

describe('an asset', () => {
  it('gets a domain, a link, structured properties and a deprecation, and loses them', async () => {
    const urn = datasetUrn('curated');
    const define = (id: string, type: string, rest: object) =>
      mcp(`urn:li:structuredProperty:${id}`, 'propertyDefinition', {
        qualifiedName: id,
        displayName: id,
        valueType: `urn:li:dataType:datahub.${type}`,
        entityTypes: ['urn:li:entityType:datahub.dataset'],
        ...rest,
      });
    await write(
      tagsOf(urn),
      mcp('urn:li:domain:air', 'domainProperties', { name: 'Air freight' }),
      define('keepDays', 'number', { allowedValues: [{ value: { double: 30 } }, { value: { double: 90 } }] }),
      define('audits', 'date', { cardinality: 'MULTIPLE' }),
    );
    await page.goto(profile(urn));
    await pick('Set domain', 'Air', 'Air freight');
    await button('Add link').click();
    await field('Address').fill('javascript:alert(1)');
    await button('Save link').click();
    await see(page.getByRole('alert').getByText('must start with https://'));
    await field('Address').fill('https://example.com/a~b');
    await field('Label').fill('Runbook');
    await button('Save link').click();
    await see(link('Runbook'));

    await pick('Set a structured property', 'keep', 'keepDays');
    await field('Value').selectOption('90');
    await submit('Save');
    await pick('Set a structured property', 'aud', 'audits');
    await field('Value 1').fill('2026-01-31');
    await button('Add a value').click();
    await field('Value 2').fill('2026-07-31');
    await expectAccessible();
    await submit('Save');
    await act('Deprecate…');
    await field('Note').fill('Use orders.');
    await expectAccessible();
    await submit('Deprecate');
    await see(page.getByText('Use orders.'));
    await expectAccessible();
    expect((await stored(urn, 'domains')).domains).toEqual(['urn:li:domain:air']);
    expect(await stored(urn, 'deprecation')).toEqual({
      deprecated: true,
      note: 'Use orders.',
      actor: 'urn:li:corpuser:ana',
    });
    expect((await stored(urn, 'structuredProperties')).properties.map(({ values }) => values)).toEqual([
      [{ double: 90 }],
      [{ string: '2026-01-31' }, { string: '2026-07-31' }],
    ]);

    await act('Lift deprecation');
    for (const name of ['Air freight', 'Runbook', 'audits']) {
      await button(`Remove ${name}`).click();
      await seeNo(link(name));
    }
    await seeNo(page.getByText('Use orders.'));
    expect((await stored(urn, 'domains')).domains).toEqual([]);
    expect((await stored(urn, 'institutionalMemory')).elements).toEqual([]);
    expect((await stored(urn, 'structuredProperties')).properties).toHaveLength(1);
  });

  it('gets as an owner someone who only owns something else, or has only signed in', async () => {
    const urn = datasetUrn('ownerless');
    await write(tagsOf(urn), ownerOf(datasetUrn('elsewhere'), 'unlisted.owner'));
    const rita = await startVisit(browser, server.url, tokens.reader);
    await Promise.all([rita.page.waitForResponse(/sign-in/), rita.page.goto('/ui/model')]);
    await rita.page.close();
    await page.goto(profile(urn));
    for (const name of ['unlisted.owner', 'rita']) {
      await pick('Add owner', name.slice(0, 4), name);
      await see(link(name));
    }
    expect((await stored(urn, 'ownership')).owners.map(({ owner }) => owner)).toEqual([
      'urn:li:corpuser:unlisted.owner',
      'urn:li:corpuser:rita',
    ]);
  });

  it('gains and loses lineage on either side', async () => {
    const [spring, river, sea] = ['spring', 'river', 'estuary'].map((name) => datasetUrn(name));
    await ingest(tagsOf(spring), upstreamOf(river, spring, 'id'), tagsOf(sea));
    await page.goto(profile(river));
    await act('Edit lineage…');
    await pick('Add downstream', 'estuary', 'estuary');
    await button('Remove spring').click();
    await seeNo(button('Remove spring'));
    await see(button('Remove estuary'));
    await expectAccessible();
    expect((await stored(sea, 'upstreamLineage')).upstreams).toMatchObject([{ dataset: river, type: 'TRANSFORMED' }]);
    await ingest(upstreamOf(river, spring, 'id'));
    expect(await stored(river, 'upstreamLineage')).toEqual({ upstreams: [], fineGrainedLineages: [] });
    await undo('remove “spring”');
    expect(await stored(river, 'upstreamLineage')).toEqual(upstreamOf(river, spring, 'id').aspect.json);
  });

  it('joins twins, removes an item from the name that states it, and splits them', async () => {
    const [lower, upper, copy] = [datasetUrn('dw.parcels'), datasetUrn('DW.PARCELS'), datasetUrn('boxes', 'hive')];
    await write(tagsOf(lower), tagsOf(upper, 'loud'), tagsOf(copy));
    await page.goto('/ui/twins');
    const joining = page.getByRole('group', { name: /dw.parcels/ }).getByRole('button', { name: 'Join' });
    await joining.click();
    await undo('join');
    expect(await stored(lower, 'twinDecisions')).toBeUndefined();
    await expectAccessible();
    await joining.click();
    await seeNo(joining);

    await page.goto(profile(lower));
    await button('Remove loud').click();
    await seeNo(link('loud'));
    expect(await tagsOn(upper)).toEqual([]);
    await act('Same data as…');
    await pick('Join another name', 'boxes', 'boxes');
    await see(button('Split off boxes'));
    await expectAccessible();
    await dialog()
      .getByRole('button', { name: /Split off .*PARCELS/ })
      .click();
    await seeNotice('Saved: keep');
    expect((await server.get(`/api/v1/assets/${encodeURIComponent(lower)}`, asBen)).body.names.sort()).toEqual([
      copy,
      lower,
    ]);
  });

  it("edits a custom aspect in a form made from its schema, around somebody else's change", async () => {
    const urn = datasetUrn('graded');
    await write(ownerOf(urn, 'mei'), mcp(urn, 'dataQuality', { score: 70, failingSample: 'x@example.com' }));
    await page.goto(profile(urn));
    await act('Edit an aspect…');
    await field('Aspect').selectOption('dataQuality');
    await field('Score').fill('150');
    await button('Save').click();
    await see(
      dialog()
        .getByRole('alert')
        .getByText(/score.*100/),
    );
    await field('Score').fill('95.5');
    await write(mcp(urn, 'dataQuality', { score: 70, failingSample: 'y@example.com' }));
    await button('Save').click();
    await see(page.getByRole('alert', { name: 'Conflict' }));
    await button('Set Certified').click();
    await field('Certified').check();
    await expectAccessible();
    await submit('Apply mine on top');
    expect(await stored(urn, 'dataQuality')).toMatchObject({ score: 95.5, certified: true, grade: 'GOOD' });
    // Readers get the sample masked, and the form must not have stored the mask.
    const { text } = await server.get('/api/v1/export?current', asBen);
    expect(text).toContain('y@example.com');
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('422'), expect.stringContaining('422')]);
  });

  it('edits the lists, maps and unions of any aspect', async () => {
    const urn = datasetUrn('formed');
    await write(schemaOf(urn, { a: 'text', b: 'text', c: 'text' }));
    await page.goto(profile(urn));
    await act('Edit an aspect…');
    await field('Aspect').selectOption('schemaMetadata');
    await button('Remove Fields 1').click();
    await dialog().getByRole('button', { name: 'c', exact: true }).click();
    await field('Kind of Fields 2 Type Type').selectOption('com.linkedin.schema.NumberType');
    await field('Version').fill('9007199254740993');
    await expectAccessible();
    await submit('Save');
    const { fields } = await stored(urn, 'schemaMetadata');
    expect(fields.map(({ fieldPath, type }) => [fieldPath, ...Object.keys(type.type)])).toEqual([
      ['b', 'com.linkedin.schema.StringType'],
      ['c', 'com.linkedin.schema.NumberType'],
    ]);
    const reply = await fetch(`${server.url}/api/v1/entities/${encodeURIComponent(urn)}`, { headers: asBen });
    expect(await reply.text()).toContain('"version":9007199254740993');

    await act('Edit an aspect…');
    await field('Aspect').selectOption('datasetProperties');
    await button('Set Custom properties').click();
    await field('New key of Custom properties').fill('a/b');
    await page.keyboard.press('Enter');
    await field('Custom properties a/b').fill('two\nlines');
    await submit('Save');
    expect(await stored(urn, 'datasetProperties')).toEqual({ customProperties: { 'a/b': 'two\nlines' } });
  });
});

it('changes all results of a search at once, and undoes just that', async () => {
  const urns = Array.from({ length: 25 }, (_, at) => datasetUrn(`herd.cow${at}`));
  await write(
    ...urns.map((urn, at) => (at === 0 ? tagsOf(urn, 'certified') : tagsOf(urn))),
    mcp('urn:li:tag:herd', 'tagProperties', { name: 'herd' }),
  );
  await page.goto('/ui/search?q=herd');
  await button('Select').click();
  await button('All results').click();
  await see(page.getByText('26 selected'));
  await page.getByRole('checkbox', { name: /^Select .*cow1$/ }).uncheck();
  await expectAccessible();
  await button('Change selected…').click();
  await choose('cert', 'certified', dialog());
  await see(dialog().getByText('leaves out 1 result'));
  await expectAccessible();
  await submit('Apply to 24 results');
  const tagged = async () => (await Promise.all(urns.map(tagsOn))).flatMap((tags, at) => (tags.length > 0 ? at : []));
  expect(await tagged()).toEqual(urns.map((_, at) => at).filter((at) => at !== 1));
  await undo('add a tag');
  expect(await tagged()).toEqual([0]);
});

describe('people and sources', () => {
  it("undoes an edit exactly, and never over somebody's later change", async () => {
    const urn = datasetUrn('undone');
    await ingest(tagsOf(urn, 'raw'));
    await page.goto(profile(urn));
    await button('Remove raw').click();
    await see(section('Tags').getByText('ana removed “raw”, which nightly still sends'));
    await undo('remove the tag “raw”');
    await see(section('Tags').getByText('From nightly'));
    // The tag is the source's again, so the source can withdraw it.
    await ingest(tagsOf(urn));
    expect(await tagsOn(urn)).toEqual([]);

    await describeAs('Mine.');
    await server.post(
      '/api/v1/proposals?edit=true',
      [mcp(urn, 'editableDatasetProperties', { description: 'Theirs.' })],
      asBen,
    );
    await notices().getByRole('button', { name: 'Undo' }).click();
    await seeNotice('Not undone. It has been changed since');
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Theirs.');
  });

  it('says when a source has something new under a text or a domain, and takes it', async () => {
    const [urn, term] = [datasetUrn('overruled'), 'urn:li:glossaryTerm:churn'];
    const domains = ['north', 'south', 'west'].map((name) =>
      mcp(`urn:li:domain:${name}`, 'domainProperties', { name }),
    );
    function send(text: string, domain: string) {
      const schema = schemaOf(urn, { id: 'int' });
      schema.aspect.json.fields[0].description = `Column: ${text}`;
      return ingest(
        schema,
        mcp(urn, 'datasetProperties', { description: text, customProperties: { run: String(runs) } }),
        mcp(urn, 'domains', { domains: [`urn:li:domain:${domain}`] }),
        mcp(term, 'glossaryTermInfo', { name: 'Churn', definition: text, termSource: 'INTERNAL' }),
      );
    }
    const news = page.getByText(/said something new|has since said/);
    await write(...domains);
    await send('Old.', 'north');
    await page.goto(profile(term));
    await describeAs('Mine.');
    await page.goto(profile(urn, { field: 'id' }));
    await describeAs('Mine.', dialog());
    await page.keyboard.press('Escape');
    await describeAs('Mine.');
    await pick('Set domain', 'south', 'south');
    await see(link('south'));

    await send('Old.', 'north');
    await page.reload({ waitUntil: 'networkidle' });
    await see(button("Show the source's text"));
    expect(await news.count()).toBe(0);

    await send('New.', 'west');
    await page.reload();
    await see(section("The source's text").getByText('New.'));
    await see(section('Domain').getByText('nightly has since said'));
    await expectAccessible();
    await button("Take the source's text").click();
    await button("Take the source's domain").click();
    await page.getByText('something new about 1 edited column').getByRole('link').click();
    await dialog().getByRole('button', { name: "Take the source's text" }).click();
    await seeNo(news.first());
    await page.goto(profile(term));
    await button("Take the source's text").click();
    await seeNo(news);

    await send('Newer.', 'north');
    const asset = (await server.get(`/api/v1/assets/${encodeURIComponent(urn)}`, asBen)).body;
    expect([asset.description.text, asset.columns[0].description.text, asset.domains[0].urn]).toEqual([
      'Newer.',
      'Column: Newer.',
      'urn:li:domain:north',
    ]);
    expect((await stored(term, 'glossaryTermInfo')).definition).toBe('Newer.');
  });

  it('offers to move the edits of a renamed column, and not those of a dropped one', async () => {
    const urn = datasetUrn('renamed');
    const said = { description: 'Where to write.', globalTags: { tags: [{ tag: 'urn:li:tag:pii' }] } };
    const edits = [
      { fieldPath: 'mail', ...said },
      { fieldPath: 'fax', description: 'Unused.' },
    ];
    await ingest(schemaOf(urn, { id: 'int', mail: 'text', age: 'int', fax: 'text' }));
    await server.post(
      '/api/v1/proposals?edit=true',
      [mcp(urn, 'editableSchemaMetadata', { editableSchemaFieldInfo: edits })],
      asBen,
    );
    await ingest(schemaOf(urn, { id: 'int', email: 'text', age: 'int', born: 'date' }));
    await page.goto(profile(urn));
    await see(button('Move to email'));
    await section('Orphaned edits')
      .getByRole('button', { name: /1 other column/ })
      .click();
    expect(await page.getByRole('group', { name: 'fax' }).getByRole('button').allInnerTexts()).toEqual(['Discard']);
    await expectAccessible();
    await button('Move to email').click();
    await see(page.getByRole('row', { name: /email.*Where to write\. pii/ }));
    expect((await stored(urn, 'editableSchemaMetadata')).editableSchemaFieldInfo).toEqual([
      edits[1],
      { fieldPath: 'email', ...said },
    ]);
  });

  it("keeps every edit made in the browser through a run of DataHub's client with transformers", async () => {
    const urn = datasetUrn('shop.public.customers');
    const transformers = [
      {
        type: 'simple_add_dataset_ownership',
        config: {
          owner_urns: ['urn:li:corpuser:robot', 'urn:li:corpuser:unwanted'],
          ownership_type: 'TECHNICAL_OWNER',
        },
      },
      { type: 'simple_add_dataset_tags', config: { tag_urns: ['urn:li:tag:ingested'] } },
    ];
    const records = JSON.parse(readFileSync(join(ROOT, 'examples/demo/03-shop-database.json'), 'utf8'))
      .filter(({ entityUrn }) => entityUrn === urn)
      .map((record) => ({ ...record, systemMetadata: undefined }));
    const source = { type: 'file', config: { path: 'records.json' } };
    const options = { server: server.url, token: tokens.ben, files: { 'records.json': JSON.stringify(records) } };
    await ingest(ownerOf(urn, 'unwanted'));
    await page.goto(profile(urn));
    await button('Remove unwanted').click();
    await pick('Add owner', 'Priya', 'Priya Nair');
    await pick('Add tag', 'by-hand', /^Create/);
    await pick('Add tag', 'cert', 'certified');
    await pick('Add term', 'Net Rev', 'Net Revenue');
    await describeAs('Written by a steward.');
    for (const name of ['Priya Nair', 'by-hand', 'certified', 'Net Revenue']) await see(link(name));

    await datahubIngest({ pipeline_name: 'shop', source, transformers }, options);
    await page.reload();
    for (const name of ['robot', 'ingested', 'Priya Nair', 'by-hand', 'certified', 'Net Revenue'])
      await see(link(name));
    await see(page.getByText('Written by a steward.'));
    await see(section('Tags').getByText(/Edited by ana: (by-hand, certified|certified, by-hand)/));
    await see(section('Owners').getByText('ana removed “unwanted”, which shop still sends'));
    await expectAccessible();
    expect(await link('unwanted').count()).toBe(0);
    await button('Put back unwanted').click();
    await see(link('unwanted'));
  });
});
