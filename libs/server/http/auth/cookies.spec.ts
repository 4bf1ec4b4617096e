import { expect, it } from '@jest/globals';
import { publicUrlOf, setCookie } from './cookies.js';

it.each([undefined, 'http://catalog.example.com', 'https://example.com/catalog'])('has no sign-on at %s', (publicUrl) =>
  expect(() => publicUrlOf({ publicUrl })).toThrow('--public-url'),
);

it.each([
  ['https://catalog.example.com', '__Host-cadastre_session=a; Max-Age=60; Path=/; HttpOnly; Secure; SameSite=Lax'],
  ['http://localhost:8080', 'cadastre_session=a; Max-Age=60; Path=/; HttpOnly; SameSite=Lax'],
])('sets the cookie of %s', (publicUrl, expected) => {
  const headers = [];
  setCookie({ publicUrl }, { header: (...header) => headers.push(header) }, 'session', 'a', 60_000);
  expect(headers).toEqual([['set-cookie', expected]]);
});
