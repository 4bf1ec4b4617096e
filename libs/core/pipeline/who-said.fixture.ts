import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';

/** Two aspects whose items the model follows: a keyed list, and a map whose values can differ. */
export const SHAPES = {
  globalTags: {
    values: [true],
    whole: (items) => ({ tags: Object.keys(items).map((key) => ({ tag: `urn:li:tag:${key}` })) }),
    path: (key) => ['tags', `urn:li:tag:${key}`],
    item: (key) => ({ tag: `urn:li:tag:${key}` }),
    read: (value) => Object.fromEntries(value.tags.map(({ tag }) => [tag.at(-1), true])),
  },
  datasetProperties: {
    values: ['1', '2'],
    whole: (items) => ({ customProperties: items, tags: [] }),
    path: (key) => ['customProperties', key],
    item: (_key, value) => value,
    read: (value) => value.customProperties ?? {},
  },
};

const EDIT = 'edit';
const SCRIPT = 'script';

export function stepsOf(aspect) {
  const key = fc.constantFrom('x', 'y', 'z');
  const value = fc.constantFrom(...SHAPES[aspect].values);
  const by = fc.constantFrom('dbt', 'dbt', 'warehouse', 'warehouse', EDIT, EDIT, EDIT, SCRIPT);
  const step = (weight, kind, fields) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });
  return fc.oneof(
    step(12, 'upsert', { by, items: fc.dictionary(key, value, { noNullPrototype: true }) }),
    step(4, 'resend', { by: fc.constantFrom('dbt', 'warehouse') }),
    step(6, 'add', { by, key, value }),
    step(5, 'remove', { by, key }),
    step(1, 'withdraw', { by: fc.constant(EDIT), key }),
    step(1, 'delete', { by }),
    step(6, 'rollback', { pick: fc.nat() }),
  );
}

/**
 * Who stated what in one aspect. Each item has a list of claims. A rollback forgets a step, and everything is worked out
 * again from the steps that are left.
 */
export class WhoSaid {
  steps = [];
  /** The logged steps that a rollback can take out. One that a rollback has passed over would bring back what that took. */
  undoable = [];
  lastSent = {};

  constructor(keep) {
    this.keep = keep;
  }

  get items() {
    return shown(this.claims());
  }

  /** The sources of what each item shows, or of the edit that holds it removed. */
  get statedBy() {
    const named = (claims) => claims.filter(({ value }) => value === standing(claims).value).map(({ by }) => by);
    return Object.fromEntries([...this.claims()].map(([key, claims]) => [key, named(claims).sort()]));
  }

  /** Gives the step as it is to be sent, or nothing if it makes no sense now. */
  prepare(step) {
    if (step.kind === 'resend')
      return this.lastSent[step.by] && { ...step, kind: 'upsert', items: this.lastSent[step.by] };
    if (step.kind === 'remove' && !(step.key in this.items)) return undefined;
    return step.kind === 'withdraw' && this.keep === 'nothing' ? undefined : step;
  }

  write(step, runId, wasLogged) {
    if (step.kind === 'upsert') this.lastSent[step.by] = step.items;
    // Of a write that logs nothing, only a run's repeat is noted.
    if (!wasLogged && (step.by === EDIT || step.by === SCRIPT || !['upsert', 'add'].includes(step.kind))) return;
    const taken = { ...step, runId, ...(step.by === EDIT && step.kind !== 'delete' && { edits: this.editsOf(step) }) };
    this.steps.push(taken);
    if (wasLogged && runId) this.undoable.push(runId);
  }

  /** The run that a rollback step picks. */
  runToUndo(pick) {
    const runs = this.undoable.filter((runId) => this.isTraceable(runId));
    return runs.at(-1 - (pick % Math.min(runs.length, 4)));
  }

  rollBack(runId) {
    const removals = [...this.claims()]
      .filter(([, claims]) => standing(claims).value === undefined)
      .map(([key]) => [key, this.steps.findLast(({ edits }) => edits?.some((edit) => edit.key === key))]);
    this.steps = this.steps.filter((step) => step.runId !== runId);
    // A removal still holds against a later run, though without this one it would have found nothing to remove.
    for (const [key, step] of removals)
      if (step.runId !== runId && key in this.items) this.steps.push({ ...step, edits: [{ key }] });
    this.undoable = this.undoable.slice(0, this.undoable.indexOf(runId));
  }

  /** A run that reaches behind a trim's horizon cannot be undone. */
  trim() {
    this.undoable = [];
  }

  /**
   * A rollback sees the values around the run and today's. Those do not show that an item which the run replaced was taken
   * out again later, or whether a script that set it would otherwise have agreed with it.
   */
  isTraceable(runId) {
    const at = this.steps.findIndex((step) => step.runId === runId);
    const [before, after] = [at, at + 1].map((end) => this.claims(this.steps.slice(0, end)));
    const isLost = (key) =>
      before.get(key)?.some((old) => !after.get(key)?.some((claim) => isDeepStrictEqual(claim, old)));
    const isChanged = (key) => !isDeepStrictEqual(before.get(key), after.get(key));
    const hides = ({ key, value, by }) => (value === undefined && isLost(key)) || (by === SCRIPT && isChanged(key));
    return !this.steps.slice(at + 1).some((step) => (step.edits ?? [step]).some(hides));
  }

  /** What an edit changes: it claims a value, holds a removal, or comes to agree with the source and claims nothing. */
  editsOf({ kind, key, value, items }) {
    if (kind === 'withdraw') return [{ key, withdraws: true }];
    const [now, claims] = [this.items, this.claims()];
    const next = kind === 'upsert' ? items : { ...now, [key]: value };
    return [...new Set([...Object.keys(now), ...Object.keys(next)])]
      .filter((each) => now[each] !== next[each])
      .map((each) => {
        const source = claims.get(each)?.findLast(({ by }) => by !== EDIT);
        return { key: each, value: next[each], withdraws: each in now && source?.value === next[each] };
      });
  }

  claims(steps = this.steps) {
    const all = new Map();
    const set = (key, by, value, isReplaced, states = value !== undefined) => {
      const claims = all.get(key) ?? [];
      const same = claims.findLast((claim) => states && isReplaced(claim.by) && claim.value === value);
      const left = claims.filter((claim) => claim === same || !isReplaced(claim.by));
      const next =
        same || !states ? left.map((claim) => (claim === same ? { by, value } : claim)) : [...left, { by, value }];
      if (next.every((claim) => claim.value === undefined)) all.delete(key);
      else all.set(key, next);
    };
    for (const { kind, by, key, value, items, edits } of steps) {
      const agrees = kind === 'add' && shown(all)[key] === value;
      const own = (other) => other === by;
      const unedited = (other) => other !== EDIT;
      const ofRun = { edits: unedited, sources: own, nothing: () => true }[this.keep];
      const replaced = by === SCRIPT && !agrees ? () => true : ofRun;
      if (kind === 'delete') all.clear();
      else if (edits) for (const edit of edits) set(edit.key, by, edit.value, own, !edit.withdraws);
      else if (kind === 'upsert') for (const each of ['x', 'y', 'z']) set(each, by, items[each], replaced);
      else set(key, by, value, replaced);
    }
    return all;
  }
}

const standing = (claims) => claims.find(({ by }) => by === EDIT) ?? claims.at(-1);

function shown(all) {
  const values = [...all].map(([key, claims]) => [key, standing(claims).value]);
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** A step as a proposal, and whether it is an edit. Every step but a script's is a run of its own. */
export function proposalOf(aspect, { kind, by, key, value, items }, runId) {
  const shape = SHAPES[aspect];
  const systemMetadata = by === SCRIPT ? undefined : { runId, ...(by !== EDIT && { pipelineName: by }) };
  const path = key && `/${shape.path(key).join('/')}`;
  const forms = {
    upsert: () => ({ changeType: 'UPSERT', value: shape.whole(items) }),
    add: () => ({ changeType: 'PATCH', value: [{ op: 'add', path, value: shape.item(key, value) }] }),
    remove: () => ({ changeType: 'PATCH', value: [{ op: 'remove', path }] }),
    withdraw: () => ({
      changeType: 'PATCH',
      value: [],
      headers: { 'Withdraw-Edits': JSON.stringify([shape.path(key)]) },
    }),
    delete: () => ({ changeType: 'DELETE' }),
  };
  return { edit: by === EDIT, systemMetadata, ...forms[kind]() };
}

/** The sources that a reply names for each item, as the model names them. */
export function statedByOf(rows) {
  const name = ({ kind, name }) => (kind === 'pipeline' ? name : kind);
  return Object.fromEntries(rows.map(({ path, statedBy }) => [path[1].at(-1), statedBy.map(name).sort()]));
}

/** Only `sources` tells pipelines and scripts apart when a write changes nothing, and `nothing` not even people. */
export function comparable(keep, statedBy) {
  if (keep === 'sources') return statedBy;
  const kinds = (names) => names.map((name) => (name === EDIT ? name : 'source')).sort();
  return keep === 'edits'
    ? Object.fromEntries(Object.entries(statedBy).map(([key, names]) => [key, kinds(names)]))
    : {};
}
