// What every client of the native API shares. It takes only types from the routes, so that a browser does not load zod.
import type { Moment } from '../moment.js';
import type { PathOf, QueryOf, RouteKey } from '../routes.js';

/** Undefined values are left out; a list repeats its name. */
export type Query = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

type Sent<Value> = Value extends Moment
  ? string | number
  : Value extends readonly string[]
    ? string | readonly string[]
    : Value;

/** A route's path parameters and its query, as a client gives them. A cursor goes back as it came. */
export type Arguments<Key extends RouteKey> = PathOf<Key> & {
  readonly [Name in keyof QueryOf<Key>]?: Sent<QueryOf<Key>[Name]> | (Name extends 'cursor' ? string : never);
};

export function requestOf<Key extends RouteKey>(
  key: Key,
  given: Arguments<Key>,
): { method: string; path: string; query: Query } {
  const [method = '', template = ''] = key.split(' ');
  const query = new Map(Object.entries(given as Query));
  const path = template.replace(/:(\w+)/g, (_match, name: string) => {
    const value = String(query.get(name));
    query.delete(name);
    return encodeURIComponent(value);
  });
  return { method, path, query: Object.fromEntries(query) };
}

export function urlOf({ path, query }: { path: string; query: Query }): string {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${name}=${encodeURIComponent(value)}`),
  );
  return pairs.length > 0 ? `${path}?${pairs.join('&')}` : path;
}
