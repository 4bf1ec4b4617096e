import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { comparable, proposalOf, SHAPES, statedByOf, stepsOf, WhoSaid } from './who-said.fixture.js';
import { loggedCatalogs } from './logged.fixture.js';

const newCatalog = await loggedCatalogs();
const urn = 'urn:li:dataset:(urn:li:dataPlatform:postgres,shop.orders,PROD)';

async function follow(keep, aspectName, steps) {
  const [catalog, model] = [newCatalog(keep), new WhoSaid(keep)];
  const state = () => {
    const value = catalog.value(urn, aspectName);
    const statedBy = comparable(keep, statedByOf(catalog.items(urn, aspectName)));
    return { items: value ? SHAPES[aspectName].read(value) : {}, statedBy };
  };
  for (const [at, raw] of steps.entries()) {
    const step = model.prepare(raw);
    if (step?.kind === 'rollback') {
      const runId = model.runToUndo(step.pick);
      if (!runId) continue;
      const before = state();
      const undo = catalog.rollBack(runId);
      if (undo.logged > 0 && step.pick % 3 === 0) {
        catalog.rollBack(undo.runId);
        expect(state()).toEqual(before);
        catalog.rollBack(runId);
      }
      model.rollBack(runId);
      expect(catalog.rollBack(runId).logged).toBe(0);
    } else if (step) {
      const write = (runId) => catalog.write({ urn, aspectName, ...proposalOf(aspectName, step, runId) });
      const status = await write(`run-${at}`);
      model.write(step, step.by === 'script' ? undefined : `run-${at}`, status === 'applied');
      if (step.kind !== 'remove') expect(await write(`run-${at}`)).toBe('unchanged');
    }
    expect(state()).toEqual({ items: model.items, statedBy: comparable(keep, model.statedBy) });
  }
}

describe.each(['edits', 'sources', 'nothing'])('with --keep %s', (keep) => {
  it.each(Object.keys(SHAPES))('the items of %s and their sources agree with the model', async (aspectName) => {
    const steps = fc.array(stepsOf(aspectName), { minLength: 1, maxLength: 14, size: 'max' });
    await fc.assert(
      fc.asyncProperty(steps, (each) => follow(keep, aspectName, each)),
      { seed: 16, numRuns: 250 },
    );
  });
});
