import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { analyse, isUnspaced, termsOf, wordsOf } from './words.js';

it.each([
  ['db.sales.CustomerOrders', ['db', 'sales', 'customer', 'orders']],
  ['HTTPServer userIDs', ['http', 'server', 'user', 'ids']],
  ['s3 orders2024 v2', ['s3', 'orders', '2024', 'v2']],
  ['urn:li:tag:Größe', ['grosse']],
  ['客户orders', ['客', '户', 'orders']],
])('cuts %s into terms', (text, terms) => expect(termsOf(text)).toEqual(terms));

const ascii = fc.constantFrom('a', 'bcd', 'E', 'FGH', '1', '23', '_', ' ', 'x'.repeat(40));

it.each([
  ['ASCII', ascii],
  ['any', fc.oneof(ascii, fc.string({ unit: 'binary', maxLength: 1 }))],
])('finds the same terms in a document as in a query, in %s text', (_, piece) => {
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      const words = wordsOf(text);
      const cut = words.filter(({ parts, start, end }) => parts.length > 1 && !isUnspaced(text.slice(start, end)));
      expect(analyse(text)).toEqual({
        terms: words.flatMap(({ parts }) => parts.map((part) => part.text)),
        joined: cut.map((word) => word.text),
      });
    }),
    { seed: 6, numRuns: 2000 },
  );
});
