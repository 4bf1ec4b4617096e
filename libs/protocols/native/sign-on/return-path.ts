/** A cookie holds 4 KB, and proxies take little more in all. */
const MAX_LENGTH = 2000;
const APP_PAGE = /^\/(ui(\/[\w-]+)?\/?)?$/;
const BASE = 'http://app.invalid';

/** The page of the web app that an address names, or else its home page. Never another site, nor a route of the API. */
export function returnPathOf(given: unknown): string {
  if (typeof given !== 'string' || !URL.canParse(given, BASE)) return '/';
  const { origin, pathname, search, hash } = new URL(given, BASE);
  if (origin !== BASE || !APP_PAGE.test(pathname)) return '/';
  return [pathname + search + hash, pathname].find((path) => path.length <= MAX_LENGTH) ?? '/';
}
