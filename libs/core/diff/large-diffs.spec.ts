import { expect, it } from '@jest/globals';
import { diffAspect } from './index.js';

const urn = 'urn:li:dataset:(urn:li:dataPlatform:hive,wide,PROD)';
const columns = (count: number) => Array.from({ length: count }, (_, at) => `urn:li:schemaField:(${urn},c${at})`);

it('grows with the differences, however many downstreams name their entry', () => {
  const sizeAt = (count: number) => {
    const entry = (upstreams: string[]) => ({ fineGrainedLineages: [{ downstreams: columns(count), upstreams }] });
    const versions = { previousValue: entry(columns(count)), value: entry([]) };
    return JSON.stringify(diffAspect({ urn, aspectName: 'upstreamLineage', ...versions })).length;
  };
  expect(sizeAt(400) / sizeAt(100)).toBeLessThan(5);
});
