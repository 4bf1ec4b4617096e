import { Failure } from '#base/errors';
import { auditIndex, type Indices } from '#storage/opensearch';
import type { IndexWatch } from './index-watch.js';
import type { ExternalIndex } from './search-store.js';

const CATCH_UP_TIMEOUT_MS = 60_000;

export function externalIndex(indices: Indices, watch: IndexWatch, signal: AbortSignal): ExternalIndex {
  /** Asks OpenSearch, since the index may have been replaced a moment ago. */
  const liveName = async (): Promise<string | undefined> => (await indices.live(['progress'], signal))?.name;
  return {
    async compare(rebuilt, catchUp) {
      const { sequence } = rebuilt.state.cursor;
      const isThere = (): boolean => (watch.sequence ?? -1) >= sequence && !watch.live?.progress?.outdated;
      const index = (await watch.until(isThere, CATCH_UP_TIMEOUT_MS)) && (await liveName());
      if (!index)
        throw new Failure('unavailable', `OpenSearch has not reached sequence ${sequence}: verify it once it has`);
      const toHead = (): Promise<number> => catchUp().then(() => rebuilt.state.cursor.sequence);
      return auditIndex({ indices, index, rebuilt, sequence, catchUp: toHead, signal });
    },
    async rebuild() {
      const replaced = await liveName();
      await indices.requestRepair();
      await watch.until(() => watch.live !== undefined && watch.live.name !== replaced, Infinity);
    },
  };
}
