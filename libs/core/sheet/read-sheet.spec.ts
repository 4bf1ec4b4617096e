import { gzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { LIMITS } from '#base/errors';
import { csvOf, normalized } from './cells.js';
import { readSheet } from './read-sheet.js';

const read = (file) => readSheet(Buffer.from(file));
const cellsIn = async (file) => (await read(file)).rows.map(({ cells }) => cells);

const CLEAN = 'name,description,tags\norders,"Zoë\'s ""own"", two\nlines",a; b\n订单,,\n';
const ROWS = [
  { name: 'orders', description: 'Zoë\'s "own", two\nlines', tags: 'a; b' },
  { name: '订单', description: '', tags: '' },
];
const SEMICOLONS = 'name;description;tags\norders;"Zoë\'s ""own"", two\nlines";"a; b"\n订单;;\n';
const TABS = 'name\tdescription\ttags\norders\t"Zoë\'s ""own"", two\nlines"\ta; b\n订单\t\t\n';

it.each([
  ['as it was written', CLEAN],
  ['with a byte-order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with semicolons', SEMICOLONS],
  ['with a line that names the separator', `sep=;\n${SEMICOLONS}`],
  ['with tabs, in UTF-16', Buffer.from(`\ufeff${TABS}`, 'utf16le')],
  ['with another spelling of the header', CLEAN.replace('name,description,tags', ' Table ,DESCRIPTION,Tag')],
  ['with a title and empty rows', `Tables, for "review",,\n,,\n\n${CLEAN.replace('订单', ',,\n\n订单')},,\n`],
  ['with empty columns around it', ',name,description,tags,\n,orders,"Zoë\'s ""own"", two\nlines",a; b,\n,订单,,,\n'],
  ['with the header twice', CLEAN.replace('订单', 'name,description,tags\n订单')],
  ['with a space before its quotes', CLEAN.replace('orders,', 'orders, ')],
  ['gzipped', gzipSync(CLEAN)],
])('reads a file %s', async (_how, file) => {
  expect(await cellsIn(file)).toEqual(ROWS);
});

it('numbers rows as a spreadsheet does', async () => {
  const { rows } = await read(`A title\n\n${CLEAN}`);
  expect(rows.map(({ number }) => number)).toEqual([4, 5]);
});

it.each([
  ['', 'the file is empty'],
  ['a,b\n1,2', /no header row .* starts with "a,b"/],
  ['name,tags,Tag\n', 'row 1: two columns stand for "tags"'],
  ['name,description\na,b\nc,"never closed\n', 'row 3: a cell opens with a quote'],
  [Buffer.from('name,description\na,Zoë', 'latin1'), /line 2: .*UTF-8.* "CSV UTF-8"/],
  [Buffer.from('504b030400', 'hex'), 'zip archive'],
  [gzipSync(Buffer.alloc(LIMITS.sheetBytes + 1, 'a')), 'over the limit'],
])('names what is wrong with file %#', async (file, cause) => {
  await expect(read(file)).rejects.toThrow(cause);
});

it('takes no slid or cut row for an edit, and names a column that it ignores', async () => {
  const { rows, problems, warnings } = await read('name,description,taggs,urn\na,one, two,,urn:li:tag:a\nb,cut sh');
  expect(rows).toEqual([]);
  expect(problems).toEqual([
    { row: 2, message: expect.stringContaining('needs quotes') },
    { row: 3, message: expect.stringContaining('cut short') },
  ]);
  expect(warnings).toEqual([{ row: 1, message: 'the column "taggs" is ignored. Did you mean "tags"?' }]);
});

it.each(['=1+1', '+49 30', '- a list', '@me', '007', '1/2', '2024-01-31', '1E5', '12%', 'Mar-1', 'TRUE', "'=kept"])(
  'keeps a spreadsheet from running or converting %s',
  (text) => expect(csvOf([[text]])).toBe(`'${text}\r\n`),
);

it('leaves other text as it is, and quotes a separator of any kind', () => {
  expect(csvOf([["'tis", 'tier-1', 'May', 'a;=1']])).toBe(`'tis,tier-1,May,"a;=1"\r\n`);
});

it('reads back any text that it wrote', async () => {
  const unit = fc.constantFrom(...`'"=-@,;\t\n\r 1aé/`);
  const property = fc.asyncProperty(fc.string({ unit }).map(normalized), async (description) => {
    const file = csvOf([
      ['name', 'description'],
      ['a', description],
    ]);
    expect(await cellsIn(file)).toEqual([{ name: 'a', description }]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
