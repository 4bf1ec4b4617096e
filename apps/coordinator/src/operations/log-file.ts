import { z } from 'zod';

/** An exported log is JSON Lines: this header, each change as `/sync/delta` carries it, and the trailer. */
export const logHeader = z.object({
  format: z.literal('cadastre-log'),
  version: z.int(),
  head: z.int().min(0),
  trimmedThrough: z.int().min(0),
  /** So that the new database neither skips nor repeats a Kafka record, and can still decode old ones. */
  streams: z.array(z.object({ stream: z.string(), offset: z.string(), mark: z.string() })),
  schemas: z.array(z.object({ subject: z.string(), id: z.int(), version: z.int(), schema: z.string() })),
});

export const LOG_FILE_VERSION = 1;

export const logChange = z.object({
  sequence: z.int().min(1),
  id: z.string().min(1),
  previousId: z.string(),
  kind: z.enum(['aspect', 'point', 'deletePoints', 'model', 'purge', 'trim']),
  endsRequest: z.boolean(),
  time: z.int(),
  actor: z.string(),
  runId: z.string(),
  urn: z.string(),
  aspectName: z.string(),
  pointId: z.string(),
  changeType: z.enum(['UPSERT', 'DELETE']),
  version: z.int(),
  previousSequence: z.int().nullable(),
  value: z.string().nullable(),
  systemMetadata: z.string(),
});

/** Without it, the file was cut short. */
export const logTrailer = z.object({ end: z.literal(true), changes: z.int() });
