import { LIMITS } from '#base/errors';
import type { PluginEntry } from '#model/registry';
import type { Principal } from '#core/access';
import type { BoundModel } from '#core/catalog';
import type { Proposal, Rejected, Unreadable } from '#core/events';
import type { Request, Verdict } from '#core/plugin-sdk';
import { intentOf, type Intent } from './intent.js';
import { rehearse } from './plan.js';
import { handTo, pluginFailure, requireAccepted } from './plugin-call.js';
import { provenanceReader, runOf } from './provenance.js';
import { Refusal, rejectedBy } from './refusal.js';

export type Checked = Intent | Rejected;

export function isRejected(checked: Checked): checked is Rejected {
  return 'rejection' in checked;
}

/** All that can be known without stored state: permission, URN, schema and request validators. One result a proposal. */
export async function check(
  bound: BoundModel,
  proposals: readonly (Proposal | Unreadable)[],
  principal: Principal,
  now: number,
  { edit = false } = {},
): Promise<Checked[]> {
  const readProvenance = provenanceReader({ actor: principal.actor, edit, now });
  const results: Checked[] = [];
  const waiting: Promise<void>[] = [];
  for (const [index, proposal] of proposals.entries()) {
    try {
      if ('unreadable' in proposal) throw new Refusal('invalid', proposal.unreadable);
      const intent = intentOf(bound.model, proposal, readProvenance(proposal.systemMetadata), principal);
      const reject = (error: unknown): void => void (results[index] = rejectedBy(error, 'check', intent));
      const validate = (write: Intent): void =>
        runRequestValidators(bound, write, principal.actor, (verdict) => waiting.push(verdict.catch(reject)));
      const { action } = intent;
      if (action.kind !== 'plan') validate(intent);
      results[index] = action.kind === 'plan' ? rehearse(bound.model, intent, action, validate) : intent;
    } catch (error) {
      results[index] = rejectedBy(error, 'check', proposal);
    }
  }
  await Promise.all(waiting);
  return results;
}

function runRequestValidators(
  { model, plugins }: BoundModel,
  intent: Intent,
  actor: string,
  defer: (verdict: Promise<void>) => void,
): void {
  const { urn, aspectName, changeType, action, provenance } = intent;
  const request: Request = {
    urn,
    entityType: intent.entity.name,
    aspectName,
    changeType,
    value: action.kind === 'write' ? action.value : undefined,
    patch: action.kind === 'patch' ? action.patch : undefined,
  };
  for (const { entry, code } of plugins.matching('validator', request, changeType)) {
    try {
      const verdict = code.onRequest?.(handTo(entry, request), {
        options: entry.options,
        model,
        actor,
        runId: runOf(provenance),
        source: provenance.source,
      });
      if (verdict instanceof Promise) defer(awaitVerdict(entry, aspectName, verdict));
      else requireAccepted(entry, aspectName, verdict);
    } catch (error) {
      throw pluginFailure(entry, error);
    }
  }
}

async function awaitVerdict(entry: PluginEntry, aspectName: string, verdict: Promise<Verdict>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(reject, LIMITS.pluginHookMs, `it timed out after ${LIMITS.pluginHookMs / 1000} s`);
  });
  try {
    requireAccepted(entry, aspectName, await Promise.race([verdict, timeout]));
  } catch (error) {
    throw pluginFailure(entry, error);
  } finally {
    clearTimeout(timer);
  }
}
