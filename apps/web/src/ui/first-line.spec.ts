import { expect, it } from '@jest/globals';
import { firstLine } from './first-line.js';

it.each([
  ['## Orders\n\nMore.', 'Orders'],
  [
    '> One row for *each* **paid** _order_, see [the wiki](https://a.example)',
    'One row for each paid order, see the wiki',
  ],
  ['- `net_total_eur` is 2 * 3 * __time', 'net_total_eur is 2 * 3 * __time'],
])('reads %j as text', (markdown, text) => {
  expect(firstLine(markdown)).toBe(text);
});
