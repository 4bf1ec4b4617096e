import { parseJson } from '#base/json';
import { entityTypeOf, partsOf } from '#base/urn';
import { compileModel, loadModel } from '#model/registry';
import { ANONYMOUS } from '#core/access';
import { keyText } from '#core/events';
import { check, decide, keysToPrefetch, loadAndDecide, StoredState } from '#core/pipeline';
import { PluginSet } from '#core/plugin-sdk';
import { loadPlugins } from '#core/plugins';
import { mappingOf } from './names/mapping.js';
import { proposalOf } from './proposal.js';

const { definition } = loadModel([]);
const builtIn = await loadPlugins(definition, []);
const models = { edits: compileModel(definition), sources: compileModel({ ...definition, keep: 'sources' }) };

/** `postgres:orders`, `postgres:orders/id` for a column, or a job's own name. */
export function short(urn) {
  const [first, second] = partsOf(urn);
  if (entityTypeOf(urn) === 'schemaField') return `${short(first)}/${second}`;
  return entityTypeOf(urn) === 'dataset' ? `${partsOf(first)[0]}:${second}` : second;
}

/** The real pipeline over a map in place of the database. */
export class MemoryCatalog {
  slots = new Map();
  head = 0;

  constructor({ keep = 'edits', rules = [], plugins = [] } = {}) {
    this.bound = { sequence: 0, model: models[keep], plugins: new PluginSet([...builtIn.all, ...plugins]) };
    this.mapping = mappingOf(rules);
  }

  /** Gives each one's status, or why it was rejected. */
  async propose(proposals, { principal = ANONYMOUS, edit = false } = {}) {
    const checked = await check(this.bound, proposals, principal, this.head, { edit });
    const requests = [{ actor: principal.actor, units: checked.map((each) => [each]) }];
    const load = async ({ keys, entities }) => [
      ...keys.flatMap((key) => this.slots.get(keyText(key)) ?? []),
      ...entities.flatMap((urn) => [...this.slots.values()].filter((slot) => slot.urn === urn)),
    ];
    const [state, first] = [new StoredState(this.bound.model, this.head), keysToPrefetch(requests)];
    state.supply(first, await load(first));
    const [{ outcomes, drafts }] = await loadAndDecide(state, load, () =>
      decide(this.bound, state, requests, this.head),
    );
    for (const draft of drafts) this.slots.set(keyText(draft), draft);
    this.head += drafts.length;
    return outcomes
      .flat()
      .map(({ status, rejection }) => (rejection ? `${rejection.code}: ${rejection.message}` : status));
  }

  try(events, options = {}) {
    return this.propose(
      events.map((event) => proposalOf(JSON.parse(JSON.stringify(event)), this.mapping)),
      options,
    );
  }

  /** In one commit. Throws if any is rejected. */
  async send(...events) {
    const refused = (await this.try(events)).filter((end) => end !== 'applied' && end !== 'unchanged');
    if (refused.length > 0) throw new Error(refused.join('\n'));
    return this;
  }

  /** Every value and point, but the intake's own state. */
  get contents() {
    const live = [...this.slots].filter(([, slot]) => slot.value !== null && slot.aspectName !== 'openLineageState');
    return Object.fromEntries(live.map(([key, { value }]) => [key.replaceAll('\0', ' '), parseJson(value)]));
  }

  all(aspectName, urn = undefined) {
    return [...this.slots.values()]
      .filter((slot) => slot.aspectName === aspectName && slot.value !== null && slot.urn === (urn ?? slot.urn))
      .sort((a, b) => (keyText(a) < keyText(b) ? -1 : 1))
      .map((slot) => ({ urn: slot.urn, value: parseJson(slot.value) }));
  }

  value(urn, aspectName) {
    return this.all(aspectName, urn)[0]?.value;
  }

  urns(entityType) {
    return this.all(`${entityType}Key`).map(({ urn }) => urn);
  }

  get tables() {
    return this.urns('dataset').map((urn) => short(urn) + (this.value(urn, 'status')?.removed ? ' (removed)' : ''));
  }

  get edges() {
    const throughJobs = this.all('dataJobInputOutput').flatMap(({ urn, value }) => [
      ...value.inputDatasetEdges.map(({ destinationUrn }) => `${short(destinationUrn)} > ${short(urn)}`),
      ...value.outputDatasetEdges.map(({ destinationUrn }) => `${short(urn)} > ${short(destinationUrn)}`),
    ]);
    const direct = this.all('upstreamLineage').flatMap(({ urn, value }) =>
      value.upstreams.map(({ dataset }) => `${short(dataset)} > ${short(urn)}`),
    );
    return [...throughJobs, ...direct].sort();
  }

  get columnEdges() {
    return [...this.all('dataJobInputOutput'), ...this.all('upstreamLineage')]
      .flatMap(({ value }) => value.fineGrainedLineages ?? [])
      .flatMap(({ upstreams, downstreams }) =>
        upstreams.flatMap((up) => downstreams.map((down) => `${short(up)} > ${short(down)}`)),
      )
      .sort();
  }
}
