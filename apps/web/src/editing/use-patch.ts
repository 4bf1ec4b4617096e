import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { post } from '../api/http.js';
import { refreshAll } from '../api/query-client.js';
import { proposalOf, type Edit } from './patches.js';

export async function sendPatches(patches: readonly Edit[]): Promise<void> {
  await post('/api/v1/proposals', patches.map(proposalOf));
}

/** Sends patches, all or none. It is pending until the page shows their result. */
export function usePatch(): UseMutationResult<void, Error, readonly Edit[]> {
  return useMutation({ mutationFn: sendPatches, onSuccess: refreshAll });
}
