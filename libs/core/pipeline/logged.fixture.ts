import { parseJson } from '#base/json';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS } from '#core/access';
import { keyText, rollbackMarkOf } from '#core/events';
import { PluginSet } from '#core/plugin-sdk';
import { loadPlugins } from '#core/plugins';
import { checkLedger, statedItems } from '#core/sources';
import { check, decide, Overlay, planUndo, undoEntity } from './index.js';

/** Gives a way to make catalogs of this model, each with its whole log in memory, so that runs can be rolled back. */
export async function loggedCatalogs(folders = []) {
  const { definition } = loadModel(folders);
  const loaded = await loadPlugins(definition, folders);
  const models = new Map();
  return (keep = 'edits', ...plugins) => {
    if (!models.has(keep)) models.set(keep, compileModel({ ...definition, keep: keep === 'edits' ? undefined : keep }));
    return new LoggedCatalog({
      sequence: 0,
      model: models.get(keep),
      plugins: new PluginSet([...loaded.all, ...plugins]),
    });
  };
}

class LoggedCatalog {
  log = [];
  repeats = [];
  slots = new Map();

  constructor(bound) {
    this.bound = bound;
  }

  get state() {
    const slotsOf = (urn) => [...this.slots.values()].filter((slot) => slot.urn === urn);
    return { head: this.log.length, get: (key) => this.slots.get(keyText(key)), slotsOf, columnSlotsOf: () => [] };
  }

  append(drafts) {
    for (const draft of drafts) {
      const cited = draft.sources === null ? [] : checkLedger(draft.sources, draft.sequence);
      if (typeof cited === 'string') throw new Error(`the sources ${cited}: ${draft.sources}`);
      this.log.push(draft);
      this.slots.set(keyText(draft), draft);
    }
  }

  /** Gives `applied` or `unchanged`, and throws if it is rejected. */
  async write({ edit, actor = ANONYMOUS.actor, ...proposal }) {
    const time = 1000 + this.log.length;
    const unit = await check(this.bound, [proposal], { ...ANONYMOUS, actor }, time, { edit });
    const [{ outcomes, drafts, repeats }] = decide(this.bound, this.state, [{ actor, units: [unit] }], time);
    const [[outcome]] = outcomes;
    if (outcome.status === 'rejected') throw new Error(outcome.rejection.message);
    this.append(drafts);
    const isNoted = ({ sequence, item }) => this.repeats.some((old) => old.sequence === sequence && old.item === item);
    this.repeats.push(...repeats.filter((repeat) => !isNoted(repeat)));
    return outcome.status;
  }

  rollBack(undoneRunId) {
    const runId = `rollback-${this.log.length}`;
    const find = (sequence) => {
      const change = this.log[sequence - 1];
      const mark = rollbackMarkOf(change.systemMetadata);
      const rollback = mark && { ...mark, of: parseJson(change.systemMetadata).properties.rollbackOf };
      return { ...change, isWhole: change.sources === null, rollback };
    };
    const plans = [...this.slots.values()].flatMap((last) => planUndo(undoneRunId, find(last.sequence), find) ?? []);
    const rollback = {
      bound: this.bound,
      runId,
      undoneRunId,
      stamp: { time: 1000 + this.log.length, actor: ANONYMOUS.actor },
      slotAt: (sequence) => this.log[sequence - 1],
      repeatsOf: (sequence) => this.repeats.filter((repeat) => repeat.sequence === sequence),
    };
    const overlay = new Overlay(this.state);
    const kept = [...new Set(plans.map(({ urn }) => urn))].flatMap((urn) =>
      undoEntity(
        overlay,
        rollback,
        urn,
        plans.filter((plan) => plan.urn === urn),
      ),
    );
    this.append(overlay.drafts);
    this.repeats = this.repeats.filter((repeat) => repeat.runId !== undoneRunId);
    return {
      runId,
      logged: overlay.drafts.length,
      kept: kept.map(({ aspectName, reason }) => `${aspectName} ${reason}`),
    };
  }

  slot(urn, aspectName) {
    const slot = this.slots.get(keyText({ urn, aspectName, pointId: '' }));
    return slot?.value ? slot : undefined;
  }

  value(urn, aspectName) {
    const slot = this.slot(urn, aspectName);
    return slot && parseJson(slot.value);
  }

  items(urn, aspectName, show = (value) => value) {
    const { model } = this.bound;
    const slot = this.slot(urn, aspectName);
    return slot ? statedItems(model, model.aspects.get(aspectName), slot, show) : [];
  }
}
