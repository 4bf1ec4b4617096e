import { useSearchParams } from 'react-router';
import type { Query } from '#core/api/client';

export function withQuery(path: string, params: Query): string {
  const query = merged(new URLSearchParams(), params).toString();
  return query ? `${path}?${query}` : path;
}

/** Pages live under `/ui`, clear of every API route. URNs go in the query, where no proxy or router decodes them twice. */
export const pages = {
  search: (params: Query = {}): string => withQuery('/ui/search', params),
  browse: (path: readonly string[] = []): string => withQuery('/ui/browse', { path }),
  entity: (urn: string, params: Query = {}): string => withQuery('/ui/entity', { urn, ...params }),
  column: (dataset: string, field: string): string => pages.entity(dataset, { tab: 'schema', field }),
  run: (id: string): string => withQuery('/ui/run', { id }),
  subscriptions: (name?: string): string => withQuery('/ui/subscriptions', { name }),
  model: (entity?: string): string => withQuery('/ui/model', { entity }),
};

export interface Address {
  readonly get: (name: string) => string | undefined;
  readonly getAll: (name: string) => string[];
  /** A link to this page with some parameters changed. `undefined` removes one. */
  readonly linkWith: (changes: Query) => string;
  /** Changes parameters as a step that Back undoes. */
  readonly push: (changes: Query) => void;
  /** Changes parameters without adding to the browser's history. */
  readonly replace: (changes: Query) => void;
}

/** The state of a view is kept in its URL, so that it survives a reload and can be shared. */
export function useAddress(): Address {
  const [params, setParams] = useSearchParams();
  return {
    get: (name) => params.get(name) || undefined,
    getAll: (name) => params.getAll(name),
    linkWith: (changes) => `?${merged(params, changes).toString()}`,
    push: (changes) => setParams(merged(params, changes)),
    replace: (changes) => setParams(merged(params, changes), { replace: true }),
  };
}

/** The sequence or time that the page shows; nothing for the present. */
export function useAsOf(): string | undefined {
  return useAddress().get('asOf');
}

export function toggled(list: readonly string[], item: string): string[] {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}

function merged(base: URLSearchParams, changes: Query): URLSearchParams {
  const params = new URLSearchParams(base);
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value !== undefined && value !== '') params.append(name, String(value));
  }
  return params;
}
