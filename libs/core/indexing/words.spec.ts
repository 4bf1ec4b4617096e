import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { analyse, termsOf, wordsOf } from './words.js';

it.each([
  ['db.sales.CustomerOrders', ['db', 'sales', 'customer', 'orders']],
  ['HTTPServer userIDs', ['http', 'server', 'user', 'ids']],
  ['s3 orders2024 v2', ['s3', 'orders', '2024', 'v2']],
  ['urn:li:tag:Größe', ['grosse']],
  ['客户orders', ['客', '户', 'orders']],
])('cuts %s into terms', (text, terms) => expect(termsOf(text)).toEqual(terms));

it('finds the same terms in a document as in a query', () => {
  const piece = fc.oneof(
    fc.constantFrom('a', 'bcd', 'E', 'FGH', '1', '_', 'x'.repeat(40)),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const text = pieces.join('');
      expect(analyse(text).terms).toEqual(wordsOf(text).flatMap(({ parts }) => parts.map((part) => part.text)));
    }),
    { seed: 6, numRuns: 2000 },
  );
});
