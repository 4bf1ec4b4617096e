import { expect, it } from '@jest/globals';
import { returnPathOf } from './return-path.js';

it.each([
  '/',
  '/ui',
  '/ui/search?q=a%20b&filter=x#top',
  '/ui/entity?urn=urn:li:dataset:(urn:li:dataPlatform:s3,a/b,PROD)',
])('returns to %s', (path) => expect(returnPathOf(path)).toBe(path));

it.each([
  undefined,
  ['/ui/search', '/ui/runs'],
  'https://other.example/ui',
  '//other.example/ui',
  '/\\other.example',
  '/\t/other.example',
  '/.//other.example',
  '/ui/..//other.example',
  '/ui/%2e%2e/api/v1/export',
  'javascript:alert(1)',
  'http://[',
  '/auth/sign-in',
])('goes home from %j', (given) => expect(returnPathOf(given)).toBe('/'));

it('gives what a header can hold', () => {
  expect(returnPathOf('/ui/search?q=größe\r\nx: y')).toBe('/ui/search?q=gr%C3%B6%C3%9Fex:%20y');
  expect(returnPathOf(`/ui/search?q=${'a'.repeat(3000)}`)).toBe('/ui/search');
});
