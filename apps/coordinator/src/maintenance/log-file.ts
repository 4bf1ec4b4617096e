import { z } from 'zod';
import { changeSchema } from '#core/api';

/** An exported log is JSON Lines: this header, each change, and the trailer. */
export const logHeader = z.object({
  format: z.literal('cadastre-log'),
  version: z.int(),
  head: z.int().min(0),
  trimmedThrough: z.int().min(0),
  /** So that the new database neither skips nor repeats a Kafka record, and can still decode old ones. */
  streams: z.array(z.object({ stream: z.string(), offset: z.string(), mark: z.string() })),
  schemas: z.array(z.object({ subject: z.string(), id: z.int(), version: z.int(), schema: z.string() })),
});

/** Format 1 had no `sources`, no `repeats` and no `keep` in its models. Whatever reads only that would drop them unsaid. */
export const LOG_FILE_VERSION = 2;

/** Without it, the file was cut short. */
export const logTrailer = z.object({ end: z.literal(true), changes: z.int() });

/** A change, with who stated its items and which later runs sent it again. Most have neither. */
export const exportedChange = changeSchema.extend({
  sources: z.string().optional(),
  repeats: z.array(z.object({ runId: z.string(), item: z.string() })).optional(),
});
export type ExportedChange = z.output<typeof exportedChange>;
