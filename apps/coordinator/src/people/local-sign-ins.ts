import { Failure } from '#base/errors';
import { jsonEquals, type JsonObject } from '#base/json';
import { ANONYMOUS, SYSTEM } from '#core/access';
import type { PlanSink, SignIns, UserProfile } from '#core/catalog';
import type { Proposal } from '#core/events';
import type { SubscriptionStore } from '#storage/postgres';

export function localSignIns(sink: PlanSink, subscriptions: SubscriptionStore): SignIns {
  const write = async (proposal: Proposal): Promise<void> => {
    const [outcome] = (await sink.submit({ proposals: [proposal], principal: SYSTEM, atomic: true })).outcomes;
    if (outcome?.status === 'rejected') throw new Failure('invalid', outcome.rejection.message);
  };
  return {
    async record({ actor, identity }, profile) {
      if (actor === ANONYMOUS.actor) return;
      if (identity?.oidc) await subscriptions.renewIdentity(actor, identity);
      await write({
        urn: actor,
        changeType: 'CREATE_ENTITY',
        aspectName: 'status',
        value: { removed: false },
        headers: { 'If-None-Match': '*' },
      });
      if (profile) await write(fillingIn(actor, profile));
    },
    async setGroups(actor, joined, managed) {
      if (managed.length > 0) await write(regrouping(actor, joined, managed));
    },
  };
}

function fillingIn(urn: string, profile: UserProfile): Proposal {
  return changing(urn, 'corpUserInfo', (previous) => {
    const missing = Object.entries(profile).filter(([field, text]) => text && previous?.[field] === undefined);
    return missing.length === 0 ? undefined : { active: true, ...previous, ...Object.fromEntries(missing) };
  });
}

function regrouping(urn: string, joined: readonly string[], managed: readonly string[]): Proposal {
  return changing(urn, 'groupMembership', (previous) => {
    const before = (previous?.groups ?? []) as string[];
    const kept = before.filter((group) => joined.includes(group) || !managed.includes(group));
    const groups = [...new Set([...kept, ...joined])];
    return jsonEquals(groups, before) ? undefined : { ...previous, groups };
  });
}

/** It states only what it changes, so the rest keeps its sources. */
function changing(
  urn: string,
  aspectName: string,
  change: (previous?: JsonObject) => JsonObject | undefined,
): Proposal {
  return {
    urn,
    changeType: 'UPSERT',
    aspectName,
    headers: { 'Only-Changes': 'true' },
    edit(previous) {
      const value = change(previous);
      return value ? { action: 'write', value } : { action: 'keep' };
    },
  };
}
