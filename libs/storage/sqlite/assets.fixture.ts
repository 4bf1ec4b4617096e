import type { JsonObject } from '#base/json';

export const dataset = (platform: string, name: string, environment = 'PROD'): string =>
  `urn:li:dataset:(urn:li:dataPlatform:${platform},${name},${environment})`;

export const dbt = (name: string): string => dataset('dbt', name);

export const copyOf = (urn: string, type = 'COPY'): JsonObject => ({ upstreams: [{ dataset: urn, type }] });

export const siblings = (...urns: string[]): JsonObject => ({ siblings: urns, primary: false });

export const decided = (urn: string, decision: 'JOIN' | 'SPLIT'): JsonObject => ({ decisions: { [urn]: decision } });

export const tagged = (...names: string[]): JsonObject => ({
  tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })),
});
