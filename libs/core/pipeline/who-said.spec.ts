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
      const runId = step.runId ?? model.runToUndo(step.pick);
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
    if (!catalog.value(urn, aspectName)) model.noteAbsent();
    expect(state()).toEqual({ items: model.items, statedBy: comparable(keep, model.statedBy) });
  }
  return state().items;
}

describe.each(['edits', 'sources', 'nothing'])('with --keep %s', (keep) => {
  it.each(Object.keys(SHAPES))('the items of %s and their sources agree with the model', async (aspectName) => {
    const steps = fc.array(stepsOf(aspectName), { minLength: 1, maxLength: 14, size: 'max' });
    await fc.assert(
      fc.asyncProperty(steps, async (each) => void (await follow(keep, aspectName, each))),
      { seed: 16, numRuns: 250 },
    );
  });
});

/** Reads `dbt upsert x=1 y=2; edit remove x; undo 1`, where 1 is the place of a step, from 0. */
function parseSteps(history) {
  return history.split('; ').map((text) => {
    const [by, kind, ...rest] = text.split(' ');
    if (by === 'undo') return { kind: 'rollback', runId: `run-${kind}`, pick: 0 };
    const pairs = rest.map((pair) => pair.split('='));
    return kind === 'upsert'
      ? { by, kind, items: Object.fromEntries(pairs) }
      : { by, kind, key: pairs[0]?.[0], value: pairs[0]?.[1] };
  });
}

const leaves = async (_name, keep, history, items) =>
  expect(await follow(keep, 'datasetProperties', parseSteps(history))).toEqual(items);

describe('a rollback', () => {
  it.each([
    [
      'does not let a value that was sent again win',
      'sources',
      'dbt upsert x=2; warehouse upsert x=1; dbt upsert x=2; undo 0',
      { x: '1' },
    ],
    [
      'does not let a value that was logged again win',
      'sources',
      'dbt upsert x=1; warehouse add x=2; dbt upsert x=1 z=2; undo 0',
      { x: '2', z: '2' },
    ],
    [
      'keeps the winner of an item that the run did not touch',
      'sources',
      'dbt upsert x=1; warehouse add x=2; edit add y=1; dbt upsert x=1 z=2; undo 2',
      { x: '2', z: '2' },
    ],
    [
      'puts a value back over one that was only sent again since',
      'sources',
      'dbt upsert x=1; warehouse add x=2; warehouse remove x; dbt upsert x=1 z=2; undo 2',
      { x: '2', z: '2' },
    ],
    [
      "restores a person's item though its removal has lapsed",
      'edits',
      'edit add x=1; warehouse upsert x=1; edit remove x; dbt upsert; undo 2',
      { x: '1' },
    ],
    [
      'restores a removal that lapsed only because of the run',
      'sources',
      'dbt upsert x=1; warehouse upsert x=1; edit remove x; dbt upsert; warehouse upsert; undo 3',
      {},
    ],
    [
      'restores a removal though the source paused meanwhile',
      'edits',
      'dbt upsert x=1; edit remove x; edit add x=2; dbt upsert; dbt add x=1; undo 2',
      {},
    ],
    [
      'logs no removal that would lapse at once',
      'edits',
      'dbt add x=1; edit remove x; edit withdraw x; dbt upsert; undo 2',
      {},
    ],
    [
      "restores nothing from before a script's whole value",
      'edits',
      'edit add x=1; edit remove x; script upsert y=1; dbt upsert; undo 1',
      {},
    ],
    [
      "leaves out what a run has left out since an edit's removal",
      'nothing',
      'edit add x=1; edit remove x; dbt upsert; undo 1',
      {},
    ],
    [
      'leaves what a run sent again after an edit went back to it',
      'nothing',
      'dbt upsert x=1; edit add x=2; edit add x=1; dbt upsert x=1; undo 2',
      { x: '1' },
    ],
    [
      "leaves a person's value that the source had given up",
      'nothing',
      'dbt upsert x=1; edit add x=2; dbt add x=2; edit add x=1; undo 0',
      { x: '1' },
    ],
    [
      'leaves a later removal of an item that a run had agreed with',
      'nothing',
      'dbt upsert x=1; edit remove x; edit add x=1; dbt add x=1; edit remove x; undo 1',
      {},
    ],
    [
      'leaves out what the first of two unchanged runs left out',
      'edits',
      'edit upsert y=1 z=1; dbt upsert y=1 z=1; dbt remove y; dbt upsert z=1; edit withdraw z; dbt upsert z=1; undo 2; edit withdraw y',
      { z: '1' },
    ],
    [
      'reaches behind a rollback that left no value',
      'edits',
      'edit add x=2; edit remove x; warehouse upsert y=1; dbt remove y; undo 2; undo 1',
      { x: '2' },
    ],
  ])('%s, with --keep %s', leaves);
});

describe('a rollback, at its documented limits,', () => {
  it.each([
    [
      'misses an unchanged run after a later change',
      'nothing',
      'edit add x=1; edit remove x; edit add y=1; dbt upsert y=1; undo 1',
      { x: '1', y: '1' },
    ],
    [
      'takes the withdrawal of the last item for a DELETE',
      'edits',
      'edit add x=1; edit upsert y=1; edit withdraw y; undo 1',
      {},
    ],
    [
      'misses an unchanged run after a DELETE and a later change',
      'nothing',
      'edit add x=1; dbt delete; edit add y=1; dbt upsert y=1; undo 1',
      { x: '1', y: '1' },
    ],
    [
      'misses an edit that was taken back',
      'edits',
      'dbt upsert x=2; edit remove x; edit withdraw x; edit add x=1; edit add x=2; undo 2',
      {},
    ],
    [
      'misses a value that was changed and changed back',
      'sources',
      'warehouse upsert x=1; dbt upsert x=2; dbt remove x; warehouse add x=2; warehouse upsert x=1; undo 2',
      { x: '2' },
    ],
  ])('%s, with --keep %s', leaves);
});
