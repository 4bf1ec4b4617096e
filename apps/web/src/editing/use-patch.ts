import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { call } from '../api/http.js';
import { refreshAll } from '../api/query-client.js';
import type { EntityView } from '../registry/entity-view.js';
import { proposalOf, type Edit, type Patch } from './patches.js';

async function sendPatches(patches: readonly Edit[]): Promise<void> {
  await call('POST /api/v1/proposals', {}, { body: patches.map(proposalOf) });
}

/** Throws `WriteConflict` if the aspect has changed since this view of its entity was read. */
export function sendPatchOver({ versions }: EntityView, patch: Patch): Promise<void> {
  return sendPatches([{ ...patch, ifVersion: versions && (versions[patch.urn]?.[patch.aspectName] ?? -1) }]);
}

/** Sends patches, all or none. It is pending until the page shows their result. */
export function usePatch(): UseMutationResult<void, Error, readonly Edit[]> {
  return useMutation({ mutationFn: sendPatches, onSuccess: refreshAll });
}
