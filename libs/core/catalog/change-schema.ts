import { z } from 'zod';
import type { Change } from '#core/events';

const count = z.int().nonnegative();

/** A change that comes from outside: in a pushed page, or in an exported log. */
export const changeSchema = z.object({
  sequence: count,
  id: z.string(),
  previousId: z.string(),
  kind: z.enum(['aspect', 'point', 'deletePoints', 'model', 'purge', 'trim']),
  endsRequest: z.boolean(),
  time: count,
  actor: z.string(),
  runId: z.string(),
  urn: z.string(),
  aspectName: z.string(),
  pointId: z.string(),
  changeType: z.enum(['UPSERT', 'DELETE']),
  version: count,
  previousSequence: count.nullable(),
  value: z.string().nullable(),
  systemMetadata: z.string(),
}) satisfies z.ZodType<Change>;
