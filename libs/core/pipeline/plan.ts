import { messageOf } from '#base/errors';
import { parseStored, type JsonObject } from '#base/json';
import { entityTypeOf } from '#base/urn';
import type { Model } from '#model/registry';
import { mightBeAllowed } from '#core/access';
import type { AspectKey, Plan, Planner } from '#core/events';
import { keepOf } from '#core/sources';
import { intentOf, type Intent } from './intent.js';
import { KeyMap } from './key-map.js';
import { Refusal } from './refusal.js';
import { lacksWrite } from './write-access.js';
import { keyOf } from './write.js';

export interface PlanAction {
  readonly kind: 'plan';
  readonly plan: Plan;
  /** What it touches in an empty catalog, which is most of what it will in any. */
  readonly keys: readonly AspectKey[];
  /** The length of the values that it writes there. */
  readonly bytes: number;
  /** Entities that only their traits can allow it. A repeat writes nothing, and must not show by that what is stored. */
  readonly requires?: readonly string[];
  /** For a writer who hides references, its writes in an empty catalog: what they name comes from that writer alone. */
  readonly sent?: readonly Intent[];
}

/** Where a plan's reads come from, and where its writes go. */
interface Stage {
  read(key: AspectKey): string | undefined;
  canWrite(urn: string): boolean;
  apply(intent: Intent): void;
}

export function runPlan(
  model: Model,
  { provenance, principal }: Intent,
  { plan, requires = [] }: PlanAction,
  stage: Stage,
): void {
  const denied = requires.find((urn) => !stage.canWrite(urn));
  if (principal && denied !== undefined) throw named(denied, lacksWrite(principal));
  const keyAspectOf = (urn: string): string => model.entity(entityTypeOf(urn))?.keyAspect.name ?? '';
  // The database takes no NUL, and no stored key has one.
  const textOf = (key: AspectKey): string | undefined => (key.urn.includes('\0') ? undefined : stage.read(key));
  const propose = (urn: string, aspectName?: string, value?: JsonObject, adapt = (intent: Intent) => intent): void => {
    const proposal = { urn, aspectName, value, changeType: value ? 'UPSERT' : 'DELETE' } as const;
    naming(urn, () => stage.apply(adapt(intentOf(model, proposal, provenance, principal))));
  };

  const planner: Planner = {
    keep: keepOf(model),
    read(urn, aspectName, pointId = '') {
      const text = textOf({ urn, aspectName, pointId });
      return text === undefined ? undefined : parseStored(text);
    },
    exists: (urn) => textOf({ urn, aspectName: keyAspectOf(urn), pointId: '' }) !== undefined,
    canWrite: (urn) => stage.canWrite(urn),
    put: (urn, aspectName, value, stated) =>
      propose(urn, aspectName, value, stated && ((intent) => ({ ...intent, statesChanges: true, stated }))),
    remove(urn, aspectName = keyAspectOf(urn), pointId) {
      if (pointId === undefined) return propose(urn, aspectName);
      const action = { kind: 'deletePiece', points: [{ urn, aspectName, pointId }] } as const;
      propose(urn, aspectName, undefined, (intent) => ({ ...intent, action }));
    },
    refuse(code, message) {
      throw new Refusal(code, message);
    },
  };
  try {
    plan(planner);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    // Anybody with WRITE can store a value that a plan cannot read, and that must not hold up a stream.
    throw new Refusal('invalid', `it cannot be merged with what is stored: ${messageOf(error)}`);
  }
}

/** Runs a plan against an empty catalog, and shows each write to `inspect`. */
export function rehearse(model: Model, intent: Intent, action: PlanAction, inspect: (write: Intent) => void): Intent {
  const [keys, values] = [new KeyMap<AspectKey>(), new KeyMap<string>()];
  const sent: Intent[] = [];
  let bytes = 0;
  const touch = ({ urn, aspectName, pointId }: AspectKey): void => {
    const key = { urn, aspectName, pointId };
    keys.set(key, key);
  };
  runPlan(model, intent, action, {
    read(key) {
      touch(key);
      return values.get(key);
    },
    canWrite: (urn) => !intent.principal || mightBeAllowed(intent.principal, 'WRITE', urn),
    apply(write) {
      inspect(write);
      touch(write);
      touch(keyOf(write));
      if (write.action.kind !== 'write') return;
      values.set(write, write.action.text);
      bytes += write.action.text.length;
      if (write.hiding) sent.push(write);
    },
  });
  const requires = requiredBy(model, intent, action);
  return { ...intent, action: { ...action, keys: keys.values(), bytes, sent, requires } };
}

/** What it writes in an empty catalog without asking whether it may, and no name allows. */
function requiredBy(model: Model, intent: Intent, action: PlanAction): string[] {
  const { principal } = intent;
  if (!principal?.traitRules('WRITE').length) return [];
  const [urns, values] = [new Set<string>(), new KeyMap<string>()];
  const canWrite = (urn: string): boolean => principal.can('WRITE', urn);
  runPlan(model, intent, action, {
    read: (key) => values.get(key),
    canWrite,
    apply(write) {
      urns.add(write.urn);
      if (write.action.kind === 'write') values.set(write, write.action.text);
    },
  });
  return [...urns].filter((urn) => !canWrite(urn));
}

function naming(urn: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw error instanceof Refusal ? named(urn, error) : error;
  }
}

function named(urn: string, { code, message }: Refusal): Refusal {
  return new Refusal(code, `${message} (${urn.slice(0, 300)})`);
}
