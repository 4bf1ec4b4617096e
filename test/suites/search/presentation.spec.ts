import { describe, expect, it } from '@jest/globals';
import { columns, dataset, described, indexOf, ownedBy, tagList, where } from './catalogs.js';

const marks = ({ field, value, ranges }) => [field, value, ...ranges.map((range) => value.slice(...range))];

describe('a whole column name', () => {
  const index = indexOf({
    [dataset('customer_ids')]: columns('id', 'customer_name'),
    [dataset('customers')]: { ...columns('id'), ...described('Has a customer id.') },
    [dataset('fct_orders')]: {
      ...columns('order_id', 'item_id', 'store_id', 'old_customer_id', 'customer_id'),
      ...described('By customer id.'),
    },
    [dataset('events')]: columns('[version=2.0].[type=Rec].[type=long].customerId', 'email'),
    [dataset('notes')]: columns('email_sent'),
    [dataset('email_log')]: {},
    [dataset('imported_store')]: {},
  });
  const complete = (text: string) =>
    index.reader.autocomplete({ text, limit: 9 }, null).map(({ name, column }) => [name, column]);

  it('ranks first and is the evidence', () => {
    const { results } = index.search({ text: 'customer_id', highlight: true });
    expect(results.map(({ name }) => name)).toEqual(['events', 'fct_orders', 'customer_ids', 'customers']);
    expect(results[1]?.matches.map(({ value }) => value)).toEqual([
      'customer_id',
      'By customer id.',
      'old_customer_id',
    ]);
  });

  it("ranks below a table's name if it is one word", () =>
    expect(index.names('email')).toEqual(['email_log', 'events', 'notes']));

  it('completes from its start, after names', () => {
    expect(complete('customer_i')).toEqual([
      ['customer_ids', undefined],
      ['events', 'customerId'],
      ['fct_orders', 'customer_id'],
    ]);
    expect(complete('store_i')).toEqual([
      ['fct_orders', 'store_id'],
      ['imported_store', undefined],
    ]);
    expect(complete('item_')).toEqual([['fct_orders', 'item_id']]);
    expect(complete('sent')).toEqual([]);
  });

  it('is found by its start when nothing else is', () => {
    expect(index.search({ text: 'store_i', correctTypos: true })).toMatchObject({
      total: 1,
      correctedText: 'store_id',
    });
  });
});

describe('names', () => {
  const index = indexOf({
    [dataset('fct_orders')]: { ...ownedBy('u7'), domains: { domains: ['urn:li:domain:7f'] } },
    [dataset('raw_orders')]: {},
    [dataset('refunds')]: ownedBy('u7'),
    [dataset('ZK9')]: { editableDatasetProperties: { name: 'Walrus headers' } },
    [dataset('vesselpermit')]: {},
    [dataset('fishpermits')]: {},
    [dataset('hermit')]: {},
    'urn:li:corpuser:u7': { corpUserInfo: { displayName: 'Data Desk' } },
    'urn:li:domain:7f': { domainProperties: { name: 'Commerce' } },
  });

  it.each(['data desk orders', 'orders Data Desk', 'desk orders', 'commerce orders', 'commerce orders data desk'])(
    'of an owner or a domain combine with other words: %s',
    (text) => expect(index.names(text)).toEqual(['fct_orders']),
  );

  it('of a hidden owner find nothing', () => {
    for (const text of ['data desk orders', 'desk orders'])
      expect(index.names(text, [{ entityType: 'dataset', urnGlob: '*' }])).toEqual([]);
  });

  it('that were edited complete', () => {
    expect(index.reader.autocomplete({ text: 'walr', limit: 5 }, null)).toMatchObject([{ name: 'Walrus headers' }]);
  });

  it('are found by a word inside them, as a correction', () => {
    const { results, correctedText } = index.search({ text: 'permit', correctTypos: true });
    expect(results.map(({ name }) => name).sort()).toEqual(['fishpermits', 'vesselpermit']);
    expect(correctedText).toBe('fishpermits OR vesselpermit');
    expect(index.search({ text: 'permit', syntax: 'datahub' }).total).toBe(0);
    const scope = [{ entityType: 'dataset', urnGlob: dataset('vesselpermit') }];
    expect(index.search({ text: 'permit', correctTypos: true }, scope).correctedText).toBe('vesselpermit');
  });
});

describe('Markdown', () => {
  const hit = (description: string, text: string) =>
    indexOf({ [dataset('t')]: described(description) }).search({ text, highlight: true }).results[0];

  it('is left out of descriptions and excerpts', () => {
    const found = hit(
      '## Orders\n\nOne **row** per [sale](https://wiki/sale), by `order_id`.\n\n- _net_ of tax\n\n| a | b |\n|---|---|\n| 1 | 2 |',
      'sale',
    );
    const plain = 'Orders One row per sale, by order_id. net of tax a b 1 2';
    expect(found?.description).toBe(plain);
    expect(found?.matches.map(marks)).toEqual([['description', plain, 'sale']]);
  });

  it('is left out far into a long text', () => {
    const [, value, marked] = marks(
      hit(`${'* An **item**\n'.repeat(2000)}\nSee the *walrus* rule.`, 'walrus')?.matches[0],
    );
    expect([value.slice(-28), marked]).toEqual(['An item See the walrus rule.', 'walrus']);
  });

  it('keeps text that only looks like it', () => {
    expect(hit('a_b * 2 < List<String>', 't')?.description).toBe('a_b * 2 < List<String>');
  });
});

describe('the columns that carry a tag or a term', () => {
  const [T, TERM] = [dataset('people'), 'urn:li:glossaryTerm:9f'];
  const index = indexOf({
    [T]: {
      ...columns(
        { fieldPath: '[version=2.0].[type=string].email', globalTags: tagList('pii', 'other') },
        'phone',
        'ssn',
        'age',
      ),
      editableSchemaMetadata: {
        editableSchemaFieldInfo: ['phone', 'gone'].map((fieldPath) => ({ fieldPath, globalTags: tagList('pii') })),
      },
    },
    [`urn:li:schemaField:(${T},ssn)`]: { globalTags: tagList('pii', 'top_secret') },
    [`urn:li:schemaField:(${T},age)`]: { glossaryTerms: { terms: [{ urn: TERM }] } },
    [TERM]: { glossaryTermInfo: { name: 'Years lived' } },
  });
  const carrying = (query, scope = null) =>
    index
      .search({ highlight: true, entityTypes: ['dataset'], ...query }, scope)
      .results.flatMap((result) => result.columns?.map(({ name }) => name) ?? 'none');

  it.each([
    [{ filter: [[where('tags', 'EQUAL', 'urn:li:tag:pii')]] }, ['email', 'phone', 'ssn']],
    [{ text: 'tag:PII' }, ['email', 'phone', 'ssn']],
    [{ text: 'secret' }, ['ssn']],
    [{ text: 'term:"years lived"' }, ['age']],
    [{ text: 'years lived people' }, ['age']],
    [{ text: TERM }, ['age']],
    [{ text: 'people' }, ['none']],
    [{ text: 'people_pii' }, ['none']],
    [{ text: 'zebra OR top_secret' }, ['ssn']],
    [{ text: 'people -secret' }, []],
  ])('are named for %p', (query, names) => expect(carrying(query)).toEqual(names));

  it("leave out a column's entity that the caller may not read", () => {
    const scope = [{ entityType: 'dataset', urnGlob: '*' }];
    expect([carrying({ text: 'pii' }, scope), carrying({ text: 'secret' }, scope)]).toEqual([['email', 'phone'], []]);
  });
});
