import { parseStored, stringifyJson, type JsonObject } from '#base/json';

/** Starts the run id of each rollback, for people to read. It proves nothing, since a sender may choose any run id. */
export const ROLLBACK_RUN_PREFIX = 'rollback-';

/** What makes a change a rollback's. It is the first key of the system metadata, and no sender can write it. */
export interface RollbackMark {
  /** The sequence of the change whose value it put back, 0 for "absent", or `BY_ITEM`. */
  readonly restores: number;
}

/** The rollback undid some items of a value that others had written since, so it stands for no earlier change. */
export const BY_ITEM = -1;

/** How the system metadata of a rollback's change starts. */
export const ROLLBACK_MARK_PREFIX = '{"restores":';

export function withRollbackMark({ restores }: RollbackMark, systemMetadata: JsonObject): string {
  return stringifyJson({ restores, ...systemMetadata });
}

export function rollbackMarkOf(systemMetadata: string): RollbackMark | undefined {
  if (!systemMetadata.startsWith(ROLLBACK_MARK_PREFIX)) return undefined;
  return { restores: Number(parseStored(systemMetadata).restores) };
}

export function withoutRollbackMark(systemMetadata: string): JsonObject {
  const { restores, ...sent } = parseStored(systemMetadata);
  return sent;
}
