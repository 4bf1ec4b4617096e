import { parseJson } from '#base/json';
import { assetOf } from '#base/urn';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS } from '#core/access';
import { keyText } from '#core/events';
import { PluginSet } from '#core/plugin-sdk';
import { loadPlugins } from '#core/plugins';
import { check, decide, keysToPrefetch, loadAndDecide, StoredState } from './index.js';

const { definition } = loadModel([]);
const model = compileModel(definition);
const builtIn = await loadPlugins(definition, []);

export const orders = 'urn:li:dataset:(urn:li:dataPlatform:postgres,shop.orders,PROD)';
export const pii = 'urn:li:tag:pii';

export const propose = (changeType, urn, aspectName, value = undefined, rest = {}) => ({
  changeType,
  urn,
  aspectName,
  value,
  ...rest,
});
export const upsert = (urn, aspectName, value, rest = {}) => propose('UPSERT', urn, aspectName, value, rest);

export function plugin(kind, aspectName, code) {
  const entry = {
    kind,
    name: 'mine',
    registryId: 'test',
    file: 'mine.ts',
    operations: ['*'],
    targets: [{ entityName: '*', aspectName }],
    options: {},
  };
  return { entry, code };
}

/** The pipeline over a map in place of the database. */
export function catalogWith(...plugins) {
  const bound = { sequence: 1, model, plugins: new PluginSet([...builtIn.all, ...plugins]) };
  const slots = new Map();
  let [head, time] = [1, 1000];

  /** Decides and keeps a group of requests, each a list of units. */
  async function commit(group, principal = ANONYMOUS, { edit = false } = {}) {
    const requests = [];
    for (const units of group) {
      requests.push({
        actor: principal.actor,
        units: await Promise.all(units.map((unit) => check(bound, unit, principal, time, { edit }))),
      });
    }
    let loads = 0;
    const load = async ({ keys, entities }) => {
      loads++;
      const wanted = new Set(keys.map(keyText));
      return [...slots.values()].filter(
        (slot) => wanted.has(keyText(slot)) || entities.includes(slot.urn) || entities.includes(assetOf(slot.urn)),
      );
    };
    const state = new StoredState(model, head);
    const toLoad = keysToPrefetch(requests);
    state.supply(toLoad, await load(toLoad));
    const decisions = await loadAndDecide(state, load, () => decide(bound, state, requests, time));
    const drafts = decisions.flatMap((decision) => decision.drafts);
    for (const draft of drafts) slots.set(keyText(draft), draft);
    head += drafts.length;
    time += 1000;
    const outcomes = decisions.flatMap((decision) => decision.outcomes.flat());
    return {
      drafts,
      outcomes,
      loads,
      changes: drafts.map(({ changeType, aspectName, version }) => `${changeType} ${aspectName} v${version}`),
      ends: outcomes.map((outcome) => (outcome.status === 'rejected' ? outcome.rejection.code : outcome.status)),
      errors: outcomes
        .flatMap((outcome) => (outcome.status === 'rejected' ? outcome.rejection.message : []))
        .join('\n'),
    };
  }

  return {
    commit,
    when: (...proposals) => commit([[proposals]]),
    whenEachAlone: (...proposals) => commit([proposals.map((proposal) => [proposal])]),
    value(urn, aspectName) {
      const text = slots.get(keyText({ urn, aspectName, pointId: '' }))?.value;
      return text ? parseJson(text) : undefined;
    },
  };
}

export async function given(...proposals) {
  const catalog = catalogWith();
  const { errors } = await catalog.when(...proposals);
  if (errors) throw new Error(errors);
  return catalog;
}
