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
 * Who stated what in one aspect. Each item has a list of claims, each with the step that `stated` it and a `rank` that says
 * when its value was new. A rollback forgets a step, and everything is worked out again from the steps that are left. The
 * `forget…` methods are the limits of a rollback in docs/sources.md.
 */
export class WhoSaid {
  steps = [];
  /** The logged steps that a rollback can take out. One that a rollback has passed over would bring back what that took. */
  undoable = [];
  lastSent = {};
  written = 0;
  heldUntil = new Map();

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
    const before = this.claims();
    this.steps.push(Object.assign(taken, { at: this.written++, wasLogged, spares: [], settles: [] }));
    if (wasLogged) this.lastLogged = taken.at;
    else if (step.kind === 'upsert') taken.repeats = this.repeatedBy(step, before);
    // Saying the same again wins nothing, even once the run that said it first is rolled back.
    taken.ranks = new Map([...this.claims()].map(([key, all]) => [key, all.find(({ by }) => by === step.by)?.rank]));
    if (wasLogged && runId) this.undoable.push(runId);
  }

  /** The steps on which a whole value that logs nothing is noted: the last, and those whose claims it repeats. */
  repeatedBy({ by }, claims) {
    const logged = this.steps.slice(0, -1).filter(({ repeats }) => !repeats);
    const last = logged.find((step) => step.at === this.lastLogged && this.replaces(by, step.by));
    const whole = logged.findLast(
      (step) => step.kind === 'delete' || (isWhole(step) && (step.by === SCRIPT || this.replaces(by, step.by))),
    );
    const repeated = [...claims.values()].flat().filter((claim) => this.replaces(by, claim.by));
    return [last?.at, whole?.kind === 'upsert' ? whole.at : undefined, ...repeated.map(({ stated }) => stated)];
  }

  /** The aspect has no value. If withdrawing its last item did that, the log holds a DELETE like any other. */
  noteAbsent() {
    const last = this.steps.at(-1);
    if (last?.kind === 'withdraw' && last.at === this.lastLogged && this.claims().size === 0) last.kind = 'delete';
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
    const undone = this.around(runId);
    this.forgetUnnotedRuns(undone);
    this.forgetWithdrawnEdits(undone);
    this.forgetChangesBack(undone);
    this.steps = this.steps.filter((step) => step.runId !== runId);
    // A removal still holds against a later run, though without this one it would have found nothing to remove.
    for (const [key, step] of removals)
      if (step.runId !== runId && key in this.items) this.steps.push({ ...step, edits: [{ key }] });
    // One that this run had ended, or left to lapse, comes back too, even if no source sent the item for a while since.
    for (const { key } of undone.lost.filter(({ key }) => key in this.items)) {
      const { value, stated } = standing(undone.before.get(key));
      const tookItem = undone.step.by === EDIT || !undone.after.get(key)?.some(({ by }) => by === undone.step.by);
      if (value === undefined && tookItem) this.heldUntil.set(`${key} ${stated}`, this.written);
    }
    this.undoable = this.undoable.slice(0, this.undoable.indexOf(runId));
  }

  /** A run that logged nothing, and is not noted on this step, does not hold back what the step removed. */
  forgetUnnotedRuns({ step, later, lost }) {
    const runs = later.filter(({ repeats }) => repeats);
    const noted = runs.filter(({ repeats }) => repeats.includes(step.at));
    // The step stays for their sake, so they stand for it from now on.
    if (isWhole(step)) for (const run of noted) run.repeats = undefined;
    for (const run of runs) {
      if (noted.length > 0) run.settles.push(...lost.map(({ key }) => key));
      for (const { key, by, value, stated } of lost.filter(({ key }) => !run.settles.includes(key))) {
        run.spares.push(`${key} ${stated}`);
        // Its note on an earlier step covers all that the step stated.
        if (run.repeats.includes(stated) && this.replaces(run.by, by)) run.items = { [key]: value, ...run.items };
      }
    }
  }

  /** Nor do edits that were made and taken back since, if the step left no claim for them to replace. */
  forgetWithdrawnEdits({ step, later, after }) {
    const now = this.claims();
    for (const { key, value, withdraws } of step.edits ?? []) {
      const isHeld = now.get(key)?.some((claim) => after.get(key)?.some(({ stated }) => stated === claim.stated));
      const last = later.flatMap(({ edits = [] }) => edits).findLast((edit) => edit.key === key);
      if (last?.withdraws && (withdraws || (value === undefined && !isHeld)))
        for (const each of later) each.edits &&= each.edits.filter((edit) => edit.key !== key);
    }
  }

  /** Nor does a source that has changed its value and changed it back: what stood over that value does again. */
  forgetChangesBack({ before, lost }) {
    const now = this.claims();
    for (const { key, by, rank } of lost) {
      const beneath = before.get(key).filter((old) => old.rank < rank);
      const top = now.get(key)?.findLast((claim) => beneath.some((old) => isSame(claim, old)));
      if (top?.rank > rank)
        for (const { ranks } of this.steps.filter((step) => step.by === by && step.ranks.get(key) === rank))
          ranks.set(key, top.rank + 0.5);
    }
  }

  /** A run's step, the claims on both sides of it, and those that it replaced. */
  around(runId) {
    const at = this.steps.findIndex((step) => step.runId === runId);
    const [before, after] = [at, at + 1].map((end) => this.claims(this.steps.slice(0, end)));
    const lost = [...before].flatMap(([key, claims]) =>
      claims.filter((old) => !after.get(key)?.some((claim) => isSame(claim, old))).map((old) => ({ ...old, key })),
    );
    return { step: this.steps[at], later: this.steps.slice(at + 1), before, after, lost };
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
    const { later, before, after, lost } = this.around(runId);
    const isLost = (key) => lost.some((claim) => claim.key === key);
    const isChanged = (key) => isLost(key) || before.get(key)?.length !== after.get(key)?.length;
    const hides = ({ key, value, by }) => (value === undefined && isLost(key)) || (by === SCRIPT && isChanged(key));
    return !later.some((step) => (step.edits ?? [step]).some(hides));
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
        const follows = source?.value === next[each] && (this.keep !== 'nothing' || !source);
        return { key: each, value: next[each], withdraws: each in now && follows };
      });
  }

  replaces(run, other) {
    return { edits: other !== EDIT, sources: other === run, nothing: true }[this.keep];
  }

  claims(steps = this.steps) {
    const all = new Map();
    const set = (key, { by, at, ranks, wasLogged, spares }, value, isReplaced, states = value !== undefined) => {
      const claims = all.get(key) ?? [];
      const same = claims.findLast((claim) => states && isReplaced(claim.by) && claim.value === value);
      // To agree with what shows logs nothing, so what lies beneath an edit stays.
      if (same && !wasLogged && same === standing(claims)) return;
      const made = same && !wasLogged ? same : { by, value, rank: ranks?.get(key) ?? same?.rank ?? at, stated: at };
      const left = claims.filter(
        (claim) => !isReplaced(claim.by) || (!states && spares.includes(`${key} ${claim.stated}`)),
      );
      const next = [...left, ...(states ? [made] : [])].sort((a, b) => a.rank - b.rank);
      const lapses = (claim) => claim.value === undefined && !(this.heldUntil.get(`${key} ${claim.stated}`) > at);
      if (next.every(lapses)) all.delete(key);
      else all.set(key, next);
    };
    for (const step of steps) {
      const { kind, by, key, value, items, edits } = step;
      const agrees = kind === 'add' && shown(all)[key] === value;
      // Under `nothing` a run that had agreed with the edit has no claim of its own to be left.
      const clears = (edit) => this.keep === 'nothing' && edit.withdraws;
      const replaced = (other) => (by === SCRIPT && !agrees) || this.replaces(by, other);
      if (kind === 'delete') all.clear();
      else if (edits)
        for (const edit of edits)
          set(edit.key, step, edit.value, (other) => other === by || clears(edit), !edit.withdraws);
      else if (kind === 'upsert') for (const each of ['x', 'y', 'z']) set(each, step, items[each], replaced);
      else set(key, step, value, replaced);
    }
    return all;
  }
}

const isWhole = ({ kind, by }) => kind === 'upsert' && by !== EDIT;
const isSame = (a, b) => a.by === b.by && a.value === b.value;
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
