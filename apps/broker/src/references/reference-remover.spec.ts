import { expect, it } from '@jest/globals';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS } from '#core/access';
import { LiveModel, type AspectSource, type BoundModel, type Graph, type ProposalSink } from '#core/catalog';
import type { Outcome, Proposal } from '#core/events';
import { ReferenceRemover } from './reference-remover.js';

const [TABLE, OLD, NEW] = ['urn:li:dataset:(urn:li:dataPlatform:hive,t,PROD)', 'urn:li:tag:old', 'urn:li:tag:new'];
const liveModel = new LiveModel();
liveModel.set({ model: compileModel(loadModel([]).definition) } as BoundModel);

/** A table with the old tag, to which somebody adds a tag just before each of the first writes. */
function tableEditedMeanwhile(times: number) {
  const key = { urn: TABLE, aspectName: 'globalTags' };
  const table = { version: 1, value: { tags: [{ tag: OLD }] } };
  const decide = ({ headers, value }: Proposal): Outcome => {
    if (table.version <= times)
      Object.assign(table, { version: table.version + 1, value: { tags: [...table.value.tags, { tag: NEW }] } });
    if (headers?.['If-Version-Match'] !== String(table.version))
      return {
        status: 'rejected',
        urn: TABLE,
        rejection: { code: 'precondition', message: 'it has changed', stage: 'decide' },
      };
    Object.assign(table, { value });
    return { status: 'applied', ...key };
  };
  const edges = [{ source: TABLE, target: OLD, name: 'TaggedWith', owner: TABLE, aspectName: key.aspectName }];
  const remover = new ReferenceRemover(
    { relationships: async () => ({ total: 1, edges }) } as unknown as Graph,
    {
      aspects: async () => [{ ...key, version: table.version, value: JSON.stringify(table.value) }],
    } as unknown as AspectSource,
    {
      submit: async ({ proposals }) => ({ sequence: 1, outcomes: (proposals as Proposal[]).map(decide) }),
    } as ProposalSink,
    liveModel,
  );
  return { table, remover };
}

it('keeps an edit that comes between its read and its write', async () => {
  const { table, remover } = tableEditedMeanwhile(1);
  expect(await remover.remove(ANONYMOUS, OLD, false)).toHaveLength(1);
  expect(table.value).toEqual({ tags: [{ tag: NEW }] });
});

it('gives up on an aspect that keeps changing, and names it', async () => {
  await expect(tableEditedMeanwhile(Infinity).remover.remove(ANONYMOUS, OLD, false)).rejects.toThrow(TABLE);
});

it('changes nothing if the caller may not write an entity that refers to the URN', async () => {
  const { table, remover } = tableEditedMeanwhile(0);
  const reader = { ...ANONYMOUS, can: (action: string, urn: string) => action === 'READ' || urn === OLD };
  await expect(remover.remove(reader, OLD, false)).rejects.toThrow(`lacks WRITE on ${TABLE}`);
  expect(table.value).toEqual({ tags: [{ tag: OLD }] });
});
