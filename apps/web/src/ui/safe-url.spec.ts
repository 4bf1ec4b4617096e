import { expect, it } from '@jest/globals';
import { safeUrl } from './safe-url.js';

it.each(['https://example.com/a?b', 'http://example.com/', 'mailto:a@example.com'])('allows %s', (url) => {
  expect(safeUrl(url)).toBe(url);
});

it.each([
  'javascript:alert(1)',
  ' JaVa\tScript:alert(1)',
  'data:text/html,x',
  'vbscript:x',
  'file:///a',
  '//example.com',
  '/api/v1/export',
  '',
])('refuses %j', (url) => {
  expect(safeUrl(url)).toBeUndefined();
});
