import { didYouMean, quote } from '#base/errors';
import { isJsonObject, jsonEquals, type Json, type JsonObject } from '#base/json';
import { formatUrn } from '#base/urn';
import { checkUrn, type AspectSpec, type EntitySpec, type Model } from '#model/registry';
import { hidesReferences, mightBeAllowed, type Principal } from '#core/access';
import { pointIdOf, type AspectKey, type ChangeType, type Edit, type Proposal, type TimeRange } from '#core/events';
import { admitValue, requireShallow, type AspectValue } from './aspect-value.js';
import { readConditions, type Conditions } from './conditions.js';
import type { HidingWriter } from './hidden-parts.js';
import type { PlanAction } from './plan.js';
import type { Provenance } from './provenance.js';
import { Refusal } from './refusal.js';
import { headerOf, readWithdrawal } from './source-headers.js';
import { lacksWrite } from './write-access.js';

export type Action =
  | ({ readonly kind: 'write' } & AspectValue)
  | { readonly kind: 'patch'; readonly patch: Json; readonly withdraws?: readonly (readonly string[])[] }
  | { readonly kind: 'edit'; readonly edit: Edit }
  | PlanAction
  | { readonly kind: 'deleteAspect' | 'deleteEntity' }
  /** Of the intent's aspect, or of every timeseries aspect if that is the key. */
  | { readonly kind: 'deletePoints'; readonly range: TimeRange }
  /** One piece of a delete that is too large for one commit. */
  | { readonly kind: 'deletePiece'; readonly points: readonly AspectKey[] };

/** A proposal that fits the model. Only stored state can still stand in its way. */
export interface Intent {
  readonly urn: string;
  readonly entity: EntitySpec;
  readonly key: JsonObject;
  readonly aspect: AspectSpec;
  readonly aspectName: string;
  readonly pointId: string;
  readonly changeType: ChangeType;
  readonly action: Action;
  readonly conditions: Conditions;
  readonly provenance: Provenance;
  /** Its value is made from the stored one, as a side effect's is, so it states only what differs from that. */
  readonly statesChanges: boolean;
  /** With `statesChanges`, the items that it states even if they are there already. */
  readonly stated?: JsonObject;
  /** Absent for a side effect. What is stored may yet deny it `WRITE`. */
  readonly principal?: Principal;
  readonly hiding?: HidingWriter;
}

/** Permission comes before the value, so that errors tell a stranger nothing. A side effect has no principal. */
export function intentOf(model: Model, proposal: Proposal, provenance: Provenance, principal?: Principal): Intent {
  const located = locate(model, proposal.urn ?? urnFromKey(model, proposal));
  if (!located.ok) throw new Refusal('invalid', `entityUrn: ${located.error}`);
  const { urn, entity, key } = located.value;
  if (principal && !mightBeAllowed(principal, 'WRITE', urn)) throw lacksWrite(principal);
  if (proposal.entityType !== undefined && model.entity(proposal.entityType) !== entity) {
    throw new Refusal('invalid', `entityType: ${quote(proposal.entityType)} is not the URN's type, ${entity.name}`);
  }

  const { changeType, plan } = proposal;
  const aspect = plan ? entity.keyAspect : aspectOf(model, entity, proposal);
  const withdraws = readWithdrawal(proposal, provenance.source);
  let action: Action;
  if (plan) action = { kind: 'plan', plan, keys: [], bytes: 0 };
  else action = changeType === 'DELETE' ? deletion(entity, aspect, proposal) : writing(entity, aspect, key, proposal);
  if (action.kind === 'patch') action = { ...action, withdraws };
  const pointId = aspect.timeseries && action.kind === 'write' ? pointIdOf(action.value) : '';
  const statesChanges = headerOf(proposal, 'Only-Changes') === 'true';
  const conditions = readConditions(proposal.headers);
  return {
    urn,
    entity,
    key,
    aspect,
    aspectName: aspect.name,
    pointId,
    changeType,
    action,
    conditions,
    provenance,
    statesChanges,
    principal,
    hiding: principal && hidesReferences(principal.readScope) ? { principal } : undefined,
  };
}

let lastLocated: { model: Model; text: string; result: ReturnType<typeof checkUrn> } | undefined;

/** Connectors send an entity's aspects one after the other, so the last answer is usually the next one too. */
function locate(model: Model, text: string): ReturnType<typeof checkUrn> {
  if (lastLocated?.model !== model || lastLocated.text !== text)
    lastLocated = { model, text, result: checkUrn(model, text) };
  return lastLocated.result;
}

function urnFromKey(model: Model, { entityType, entityKey }: Proposal): string {
  if (entityType === undefined || !isJsonObject(entityKey)) {
    throw new Refusal(
      'invalid',
      'entityUrn: missing, and there is no entityType with an entityKeyAspect to build it from',
    );
  }
  const entity = model.entity(entityType);
  // The URN's own check explains an unknown type best.
  if (!entity) return formatUrn(entityType, ['key']);
  const urn = entity.urnOf(entityKey);
  if (!urn.ok) throw new Refusal('invalid', `entityKeyAspect: ${urn.error}`);
  return urn.value;
}

function aspectOf(model: Model, entity: EntitySpec, { aspectName, changeType }: Proposal): AspectSpec {
  if (aspectName === undefined) {
    if (changeType === 'DELETE') return entity.keyAspect;
    throw new Refusal('invalid', 'aspectName: missing');
  }
  const name = aspectName.includes('.') ? (model.aspectOfRecord(aspectName)?.name ?? aspectName) : aspectName;
  const aspect = entity.aspects.get(name);
  if (aspect) return aspect;
  const suggestion = didYouMean(name.slice(name.lastIndexOf('.') + 1), entity.aspects.keys());
  throw new Refusal(
    'invalid',
    `aspectName: ${entity.name} has no aspect ${quote(name)}.${suggestion} To add one, load a model with --models DIR.`,
  );
}

function deletion(entity: EntitySpec, aspect: AspectSpec, { range }: Proposal): Action {
  const isKey = aspect === entity.keyAspect;
  if (aspect.timeseries || (range && isKey)) return { kind: 'deletePoints', range: range ?? {} };
  if (range) throw new Refusal('invalid', `${aspect.name}: a time range applies only to a timeseries aspect`);
  return { kind: isKey ? 'deleteEntity' : 'deleteAspect' };
}

function writing(
  entity: EntitySpec,
  aspect: AspectSpec,
  key: JsonObject,
  { changeType, value, edit }: Proposal,
): Action {
  if (changeType === 'RESTATE')
    throw new Refusal(
      'invalid',
      'changeType: RESTATE cannot be proposed. Send UPSERT; indexes follow the log by themselves',
    );
  if (aspect.timeseries && (changeType !== 'UPSERT' || edit)) {
    throw new Refusal(
      'invalid',
      `changeType: ${aspect.name} is a timeseries aspect, which takes only UPSERT and DELETE`,
    );
  }
  if (edit) return { kind: 'edit', edit };
  if (value === undefined) throw new Refusal('invalid', `aspect: missing, but ${changeType} needs one`);
  if (aspect === entity.keyAspect) {
    if (changeType === 'PATCH')
      throw new Refusal('invalid', `${aspect.name}: a key aspect follows from the URN and cannot be patched`);
    const sent = admitValue(aspect, value);
    const differs = jsonEquals(sent.value, key)
      ? []
      : [`${aspect.name}: differs from the URN, which alone names the entity`];
    return { kind: 'write', ...sent, warnings: [...sent.warnings, ...differs] };
  }
  if (changeType !== 'PATCH') return { kind: 'write', ...admitValue(aspect, value) };
  requireShallow(aspect.name, value);
  return { kind: 'patch', patch: value };
}
