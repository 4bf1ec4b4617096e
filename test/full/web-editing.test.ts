import { describe, expect, it } from '@jest/globals';
import type { Locator } from 'playwright-core';
import { see, seeNo } from '../support/browser.js';
import { schemaOf, tagsOf } from '../support/proposals.js';
import { datasetUrn, mcp } from '../support/server.js';
import {
  ana,
  asBen,
  button,
  expectAccessible,
  link,
  page,
  profile,
  server,
  setUpWebCatalog,
  stored,
  tab,
  write,
} from '../support/web-catalog.js';
import { act, holdNextWrite, notices, pick, seeNotice, undo } from '../support/web-edits.js';

setUpWebCatalog();

/** Clicks twice at one point, the second time as soon as `gone` has left the page. Gives the writes that were sent. */
async function clickTwice(target: Locator, gone: Locator) {
  const writes = [];
  const count = (request) => /proposals|edit\?/.test(request.url()) && writes.push(request.url());
  await target.hover();
  // The time of a double click is stretched, so that the second click falls within it however slow the machine is.
  await page.evaluate(`{
    const wait = setTimeout;
    window.setTimeout = (run, ms, ...rest) => wait(run, ms === 500 ? 60_000 : ms, ...rest);
  }`);
  page.on('request', count);
  await page.mouse.down().then(() => page.mouse.up());
  await seeNo(gone);
  await page.mouse.down().then(() => page.mouse.up());
  await page.reload();
  page.off('request', count);
  return writes;
}

describe('an entity', () => {
  async function startDescribing(urn: string, text: string) {
    await write(tagsOf(urn));
    await page.goto(profile(urn));
    await button('Edit description').click();
    await page.getByLabel('Description', { exact: true }).fill(text);
  }

  it("edits a description, tags, terms and owners, and keeps somebody else's edit made meanwhile", async () => {
    const urn = datasetUrn('edited');
    await write(tagsOf(urn, 'legacy'));
    await page.goto(profile(urn));
    await see(link('legacy'));
    await write(tagsOf(urn, 'legacy', 'streaming'));
    await pick('Add tag', 'cert', 'certified');
    await see(link('streaming'));
    await button('Remove legacy').click();
    await seeNo(link('legacy'));
    await pick('Add tag', 'a/b, c', /^Create/);
    await see(link('a/b, c'));
    expect((await stored(urn, 'globalTags')).tags.map(({ tag }) => tag)).toEqual(
      ['streaming', 'certified', 'a/b%2C c'].map((name) => `urn:li:tag:${name}`),
    );

    await pick('Add term', 'Net Rev', 'Net Revenue');
    await see(link('Net Revenue'));
    await pick('Add owner', 'Priya', 'Priya Nair');
    await see(link('Priya Nair'));
    await button('Edit description').click();
    await page.getByLabel('Description').fill('Now *documented*.');
    await expectAccessible();
    await button('Save').click();
    await see(page.locator('em', { hasText: 'documented' }));
    expect(await stored(urn, 'editableDatasetProperties')).toMatchObject({ description: 'Now *documented*.' });
  });

  it('shows a description that somebody saved meanwhile before it replaces it', async () => {
    const urn = datasetUrn('contested');
    await startDescribing(urn, 'Mine.');
    await write(mcp(urn, 'editableDatasetProperties', { description: 'Theirs.' }));
    await button('Save').click();
    await see(page.getByRole('alert', { name: 'Conflict' }).getByText('Theirs.'));
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Theirs.');
    await expectAccessible();
    await button('Replace with mine').click();
    await see(button('Edit description'));
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Mine.');
  });

  /** Lets somebody else write after the page has checked for changes, and before its own patch arrives. */
  const overtakeWith = (proposal: object) =>
    page.route(/proposals/, (route) => write(proposal).then(() => route.continue()), { times: 1 });

  it('shows a description that lands while its own is on the way', async () => {
    const urn = datasetUrn('overtaken');
    await startDescribing(urn, 'Mine.');
    await overtakeWith(mcp(urn, 'editableDatasetProperties', { description: 'Theirs.' }));
    await button('Save').click();
    await see(page.getByRole('alert', { name: 'Conflict' }).getByText('Theirs.'));
    await button('Discard mine').click();
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Theirs.');
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('422')]);
  });

  it("keeps both when another column's description lands while its own is on the way", async () => {
    const urn = datasetUrn('neighbours');
    const columnEdits = (...editableSchemaFieldInfo: object[]) =>
      mcp(urn, 'editableSchemaMetadata', { editableSchemaFieldInfo });
    const theirs = { fieldPath: 'left', description: 'Theirs.' };
    await write(schemaOf(urn, { left: 'text', right: 'text' }), columnEdits());
    await page.goto(profile(urn));
    await button('right').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Edit description').click();
    await dialog.getByLabel('Description').fill('Mine.');
    await overtakeWith(columnEdits(theirs));
    await button('Save').click();
    await see(dialog.getByLabel('Edit description'));
    expect((await stored(urn, 'editableSchemaMetadata')).editableSchemaFieldInfo).toEqual([
      theirs,
      { fieldPath: 'right', description: 'Mine.' },
    ]);
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('422')]);
  });

  it('edits a column', async () => {
    const urn = datasetUrn('columns');
    await write(schemaOf(urn, { 'a/b~c': 'text' }));
    await page.goto(profile(urn));
    await button('a/b~c').click();
    const dialog = page.getByRole('dialog');
    await pick('Add term', 'Email', 'Email Address', dialog);
    await see(dialog.getByRole('link', { name: 'Email Address' }));
    await dialog.getByLabel('Edit description').click();
    await dialog.getByLabel('Description').fill('Odd.');
    await button('Save').click();
    await see(dialog.getByLabel('Edit description'));
    await expectAccessible();
    await page.keyboard.press('Escape');
    await see(page.getByRole('row', { name: 'a/b~c text Odd. Email Address' }));
  });

  it('shows and removes the edits of a column that are stored under its plain path', async () => {
    const urn = datasetUrn('typed');
    const edit = {
      fieldPath: 'email',
      description: 'Where to write.',
      globalTags: { tags: [{ tag: 'urn:li:tag:pii' }] },
    };
    await write(
      schemaOf(urn, { '[version=2.0].[type=string].email': 'text' }),
      mcp(urn, 'editableSchemaMetadata', { editableSchemaFieldInfo: [edit] }),
    );
    await page.goto(profile(urn));
    await see(page.getByRole('row', { name: 'email text Where to write. pii' }));
    await button('email').click();
    await button('Remove pii').click();
    await seeNo(button('Remove pii'));
    expect((await stored(urn, 'editableSchemaMetadata')).editableSchemaFieldInfo).toEqual([
      { ...edit, globalTags: { tags: [] } },
    ]);
  });

  it("removes one of an owner's roles and keeps the others", async () => {
    const urn = datasetUrn('owned');
    const owner = 'urn:li:corpuser:mei';
    const custom = (role: string) => ({ owner, type: 'CUSTOM', typeUrn: `urn:li:ownershipType:${role}` });
    await write(
      mcp(urn, 'ownership', { owners: [custom('oncall'), { owner, type: 'DATA_STEWARD' }, custom('architect')] }),
    );
    await page.goto(profile(urn));
    for (const role of ['oncall', 'Data steward']) {
      await page.locator('.owner', { hasText: role }).getByRole('button').click();
      await seeNo(page.getByText(role));
    }
    await see(page.getByRole('region', { name: 'Owners' }).getByText('Written by ben'));
    expect((await stored(urn, 'ownership')).owners).toEqual([custom('architect')]);
  });

  it('takes an Enter that comes before the suggestions, and never renames a tag that exists', async () => {
    const urn = datasetUrn('hasty');
    await write(tagsOf(urn), mcp('urn:li:tag:gdpr', 'tagProperties', { name: 'Personal data EU' }));
    await page.goto(profile(urn));
    await button('Add tag').click();
    const asked = page.waitForRequest(/autocomplete/);
    let answer: () => void;
    const pressed = new Promise<void>((resolve) => (answer = resolve));
    // As if the tag had been made after the suggestions were read.
    await page.route(/autocomplete/, (route) => pressed.then(() => route.fulfill({ json: { results: [] } })), {
      times: 1,
    });
    await page.getByLabel('Find a tag').fill('gdpr');
    await asked;
    await page.keyboard.press('Enter');
    answer!();
    await see(link('Personal data EU'));
    expect(await stored('urn:li:tag:gdpr', 'tagProperties')).toEqual({ name: 'Personal data EU' });
    await see(button('Add tag').and(page.locator(':focus')));
  });

  it('adds nothing on Enter in an empty picker, or for a tag that it has already', async () => {
    const urn = datasetUrn('gilded');
    await write(
      tagsOf(urn, 'gold'),
      ...['gold', 'golden'].map((name) => mcp(`urn:li:tag:${name}`, 'tagProperties', { name })),
    );
    await page.goto(profile(urn));
    await button('Add tag').click();
    await see(page.getByRole('option'));
    await page.keyboard.press('Enter');
    await page.keyboard.type('gold');
    await page.keyboard.press('Enter');
    await see(button('Add tag').and(page.locator(':focus')));
    expect(await stored(urn, 'globalTags')).toEqual({ tags: [{ tag: 'urn:li:tag:gold' }] });
  });

  it('keeps an unsaved description through other tabs and a reload, until it is cancelled', async () => {
    const urn = datasetUrn('drafted');
    await startDescribing(urn, 'Half a thought');
    await tab('History').click();
    await page.reload();
    await tab('Schema').click();
    expect(await page.getByLabel('Description', { exact: true }).inputValue()).toBe('Half a thought');
    await button('Cancel').click();
    await see(button('Edit description').and(page.locator(':focus')));
    await page.reload();
    await see(page.getByText('No description.'));
  });

  it('removes one owner on a double click, and not the next too', async () => {
    const urn = datasetUrn('clicked');
    const owners = ['aa', 'aa'].map((name, at) => ({ owner: `urn:li:corpuser:${name}${at}`, type: 'DATA_STEWARD' }));
    await write(mcp(urn, 'ownership', { owners }));
    await page.goto(profile(urn));
    expect(await clickTwice(button('Remove aa0'), link('aa0'))).toHaveLength(1);
    expect((await stored(urn, 'ownership')).owners).toEqual([owners[1]]);
  });

  it('takes on Enter only what was typed, and warns of a near or retired name', async () => {
    const urn = datasetUrn('tiered');
    await write(
      tagsOf(urn),
      mcp('urn:li:tag:rank-1', 'tagProperties', { name: 'rank-1' }),
      mcp('urn:li:tag:nr', 'tagProperties', { name: 'Needs Review' }),
      mcp('urn:li:tag:stale', 'status', { removed: true }),
    );
    await page.goto(profile(urn));
    async function enter(opener: string, text: string) {
      await button(opener).click();
      await page.getByRole('combobox', { name: /^Find/ }).fill(text);
      await page.keyboard.press('Enter');
    }
    await enter('Add tag', 'rank');
    await see(link('rank'));

    await enter('Add term', 'Net');
    await see(page.getByRole('alert').getByText('Nothing is called “Net”'));
    await page.keyboard.press('Escape');

    await enter('Add tag', 'needs review');
    await see(page.getByRole('alert').getByText('“Needs Review” exists already'));
    await see(page.getByRole('option', { name: 'Create “needs review” anyway' }));
    await expectAccessible();
    await page.keyboard.press('Escape');

    await enter('Add tag', 'stale');
    await see(page.getByRole('alert').getByText('“stale” has been retired'));
    await page.getByRole('option', { name: 'Restore “stale”' }).click();
    await see(link('stale'));
    expect(await stored('urn:li:tag:stale', 'status')).toEqual({ removed: false });
    expect((await stored(urn, 'globalTags')).tags).toEqual([{ tag: 'urn:li:tag:rank' }, { tag: 'urn:li:tag:stale' }]);
    expect(await stored(urn, 'glossaryTerms')).toBeUndefined();
  });

  it("stores neither the source's description unchanged nor spaces alone", async () => {
    const urn = datasetUrn('sourced');
    await write(mcp(urn, 'datasetProperties', { description: 'From the source.' }));
    await page.goto(profile(urn));
    for (const [text, kept] of [['From the source. '], ['  \n '], ['Mine.', 'Mine.'], ['   ']]) {
      await button('Edit description').click();
      await page.getByLabel('Description', { exact: true }).fill(text);
      await button('Save').click();
      await see(button('Edit description'));
      await see(page.getByText(kept ?? 'From the source.'));
      expect((await stored(urn, 'editableDatasetProperties'))?.description).toBe(kept);
    }
  });

  it('reports an edit that fails after a later one has succeeded, and sends it again', async () => {
    const urn = datasetUrn('slow');
    await write(tagsOf(urn));
    await page.goto(profile(urn));
    const release = await holdNextWrite();
    await pick('Add tag', 'cert', 'certified');
    await pick('Add tag', 'second', /^Create/);
    await see(link('second'));
    release('abort');
    await see(notices().getByRole('alert').getByText('Not saved: add the tag “certified” to slow'));
    await expectAccessible();
    await notices().getByRole('button', { name: 'Try again' }).click();
    await see(link('certified'));
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('ERR_FAILED')]);
  });

  it('keeps a draft that was begun while an earlier save was on its way', async () => {
    const urn = datasetUrn('redrafted');
    await startDescribing(urn, 'First.');
    const release = await holdNextWrite();
    await button('Save').click();
    await button('Cancel').click();
    await button('Edit description').click();
    const editor = page.getByLabel('Description', { exact: true });
    await editor.fill('Second.');
    release('continue');
    await seeNotice('Saved: describe redrafted');
    await tab('History').click();
    await tab('Schema').click();
    expect(await editor.inputValue()).toBe('Second.');
    await button('Save').click();
    await see(button('Edit description'));
    expect((await stored(urn, 'editableDatasetProperties')).description).toBe('Second.');
  });

  it('reports the failure of a save whose editor was closed', async () => {
    await startDescribing(datasetUrn('abandoned'), 'Lost?');
    const release = await holdNextWrite();
    await button('Save').click();
    await tab('History').click();
    release('abort');
    await seeNotice('Not saved: describe abandoned');
    await tab('Schema').click();
    expect(await page.getByLabel('Description', { exact: true }).inputValue()).toBe('Lost?');
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('ERR_FAILED')]);
  });
});

describe('a Druid table', () => {
  const path = (name: string) => `/druid/coordinator/v1/catalog/schemas/druid/tables/${name}`;
  const specOf = async (name: string) => (await server.get(path(name), asBen)).body;

  async function setProperty(name: string, value: string) {
    await page.getByLabel('Property name').fill(name);
    await page.getByLabel('Property value').fill(value);
    await button('Set property').click();
  }

  it('adds, moves, hides, unhides and drops columns, and replaces a list', async () => {
    await page.goto(profile('urn:li:druidTable:(druid,live_orders)'));
    await page.getByLabel('Column name').fill('country');
    await button('Add column').click();
    for (const name of ['Move country up', 'Unhide customer_id', 'Hide status', 'Drop order_id', 'Drop column'])
      await button(name).click();
    await seeNo(page.getByRole('cell', { name: 'order_id', exact: true }));
    await setProperty('clusterKeys', '[{"column":"country"}]');
    await see(page.getByRole('cell', { name: '[{"column":"country"}]' }));
    const { columns, properties } = await specOf('live_orders');
    expect(columns.map(({ name }) => name)).toEqual(['__time', 'customer_id', 'status', 'country', 'gross_amount']);
    expect(properties).toMatchObject({
      hiddenColumns: ['status'],
      clusterKeys: [{ column: 'country' }],
      segmentGranularity: 'P1D',
    });
  });

  it('shows the other change on a conflict, and writes only when told to', async () => {
    await page.goto(profile('urn:li:druidTable:(druid,live_page_views)'));
    await see(page.getByRole('cell', { name: 'PT1H' }));
    const theirs = { type: 'updateProperties', properties: { segmentGranularity: 'P7D', sealed: true } };
    await server.post(`${path('live_page_views')}/edit`, theirs, asBen);
    await setProperty('segmentGranularity', 'PT6H');
    const conflict = page.getByRole('alert', { name: 'Conflict' });
    await see(conflict.getByText(/segmentGranularity.*PT1H.*P7D/));
    await see(conflict.getByText('ben', { exact: true }));
    expect((await specOf('live_page_views')).properties.segmentGranularity).toBe('P7D');
    await expectAccessible();
    await button('Apply mine on top').click();
    await see(page.getByRole('cell', { name: 'PT6H' }));
    expect((await specOf('live_page_views')).properties).toMatchObject({ segmentGranularity: 'PT6H', sealed: true });
  });

  it('shows a change that lands while its own edit is on the way', async () => {
    await server.post(path('raced'), { type: 'datasource', columns: [{ name: 'a' }] }, asBen);
    await page.goto(profile('urn:li:druidTable:(druid,raced)'));
    const theirs = { type: 'updateColumns', columns: [{ name: 'a', dataType: 'BIGINT' }] };
    await page.route(
      /raced\/edit/,
      (route) => server.post(`${path('raced')}/edit`, theirs, asBen).then(() => route.continue()),
      { times: 1 },
    );
    await button('Drop a').click();
    await button('Drop column').click();
    await see(page.getByRole('alert', { name: 'Conflict' }).getByText('BIGINT'));
    await button('Discard mine').click();
    expect((await specOf('raced')).columns).toEqual(theirs.columns);
    expect(ana.problems.splice(0)).toEqual([expect.stringContaining('404')]);

    await button('Edit description').click();
    await page.getByLabel('Description').fill('Raced.');
    await button('Save').click();
    await see(button('Edit description'));
    expect((await specOf('raced')).properties).toEqual({ description: 'Raced.' });
  });

  it('shows a conflict beside a column far down, and forgets only what is discarded', async () => {
    const columns = Array.from({ length: 90 }, (_, at) => ({ name: `c${at}` }));
    await server.post(path('long'), { type: 'datasource', columns }, asBen);
    await page.goto(profile('urn:li:druidTable:(druid,long)'));
    await page.getByLabel('Column name').fill(' later ');
    await server.post(`${path('long')}/edit`, { type: 'hideColumns', columns: ['c0'] }, asBen);
    await setProperty('sealed', 'true');
    await see(page.getByRole('alert', { name: 'Conflict' }));
    expect((await page.getByRole('alert', { name: 'Conflict' }).boundingBox())?.y).toBeGreaterThan(0);
    await button('Discard mine').click();
    expect(await page.getByLabel('Property name').inputValue()).toBe('');

    // Its own edits are no conflict for a property that is being typed, and the focus stays for the next key.
    await page.getByLabel('Property name').fill('code');
    await button('Move c89 up').click();
    await see(
      page.locator('tr:nth-child(89)').getByRole('button', { name: 'Move c89 up' }).and(page.locator(':focus')),
    );
    await page.getByLabel('Property value').fill('12e345');
    await button('Set property').click();
    await see(page.getByRole('cell', { name: '12e345' }));
    await button('Add column').click();
    await see(button('Drop later'));
    const spec = await specOf('long');
    expect(spec.properties).toEqual({ hiddenColumns: ['c0'], code: '12e345' });
    expect(spec.columns.slice(-3).map(({ name }) => name)).toEqual(['c89', 'c88', 'later']);
  });

  async function open(name: string, spec: object) {
    expect((await server.post(path(name), { type: 'datasource', ...spec }, asBen)).status).toBe(200);
    await page.goto(profile(`urn:li:druidTable:(druid,${name})`));
  }

  it('removes one property on a double click, and keeps 1.10 as it was typed', async () => {
    await open('clicked', { properties: { aa: 'x', bb: 'x' } });
    expect(await clickTwice(button('Remove aa'), button('Remove aa'))).toHaveLength(1);
    await setProperty('release', '1.10');
    await see(page.getByRole('cell', { name: '1.10' }));
    expect((await specOf('clicked')).properties).toEqual({ bb: 'x', release: '1.10' });
  });

  it("drops a column from the cluster keys too, and undoes edits in turn but not over somebody else's", async () => {
    const spec = {
      columns: [{ name: 'a' }, { name: 'b' }],
      properties: { clusterKeys: [{ column: 'a' }, { column: 'b' }] },
    };
    await open('clustered', spec);
    for (const name of ['Drop a', 'Drop column', 'Hide b']) await button(name).click();
    await see(button('Unhide b'));
    expect((await specOf('clustered')).properties.clusterKeys).toEqual([{ column: 'b' }]);
    await undo('hide b');
    await button('1 earlier edit').click();
    await undo('drop a');
    expect(await specOf('clustered')).toMatchObject(spec);

    await button('Hide a').click();
    await seeNotice('Saved: hide a');
    await server.post(`${path('clustered')}/edit`, { type: 'hideColumns', columns: ['b'] }, asBen);
    await button('Undo').click();
    await seeNotice('Not undone. The table has been changed since');
    expect((await specOf('clustered')).properties.hiddenColumns).toEqual(['a', 'b']);
  });

  it('says so before a new column retypes one that somebody has just added', async () => {
    await open('retyped', { columns: [{ name: 'a' }] });
    await page.getByLabel('Column name').fill('amount');
    const theirs = { name: 'amount', dataType: 'DOUBLE' };
    await server.post(`${path('retyped')}/edit`, { type: 'updateColumns', columns: [theirs] }, asBen);
    // An edit of its own brings the page up to date behind the form.
    await pick('Add tag', 'cert', 'certified');
    await see(button('Drop amount'));
    await button('Add column').click();
    await see(page.getByRole('alert', { name: 'Conflict' }).getByText('now has amount as DOUBLE'));
    expect((await specOf('retyped')).columns[1]).toEqual(theirs);
    await button('Replace theirs with mine').click();
    await see(page.getByRole('cell', { name: 'VARCHAR' }));
  });

  it('keeps what was typed when the table is deleted meanwhile', async () => {
    await open('doomed', { properties: { description: 'Old.' } });
    await page.getByLabel('Column name').fill('typed');
    await button('Edit description').click();
    await page.getByLabel('Description', { exact: true }).fill('A long text.');
    await fetch(server.url + path('doomed'), { method: 'DELETE', headers: asBen });
    await button('Add column').click();
    await see(page.getByRole('alert').getByText('Your change is not saved: declare typed as VARCHAR'));
    await button('Save').click();
    await see(page.getByRole('alert').getByText('Your text is not saved'));
    expect(await page.getByLabel('Description', { exact: true }).inputValue()).toBe('A long text.');
    expect(ana.problems.splice(0).filter((problem) => !problem.includes('404'))).toEqual([]);
  });

  it('creates and deletes a table, and undoes the delete', async () => {
    await page.goto('/ui/create?type=druidTable');
    await page.getByLabel('Name', { exact: true }).fill('a/b');
    await button('Create table').click();
    await see(page.getByRole('alert').getByText('must not hold a slash'));
    await expectAccessible();
    await page.getByLabel('Name', { exact: true }).fill('made, 100%');
    await button('Create table').click();
    await see(button('Drop __time'));
    const name = encodeURIComponent('made, 100%');
    const spec = await specOf(name);
    expect(spec).toMatchObject({ type: 'datasource', columns: [{ name: '__time', dataType: 'TIMESTAMP' }] });

    await act('Delete…');
    await button('Delete').click();
    await see(page.getByText('This table has been deleted'));
    expect((await server.get(path(name), asBen)).status).toBe(404);
    await undo('delete made');
    expect(await specOf(name)).toEqual(spec);
  });
});
