import { z } from 'zod';
import { json, listOf, long, text, time } from './route.js';

const statement = z
  .object({
    kind: z.enum(['edit', 'pipeline', 'script']).describe('`script` is a write outside any run.'),
    name: text.describe("A pipeline's name. For the other kinds, the actor."),
    actor: text,
    runId: text.optional(),
    sequence: long,
    time,
  })
  .meta({ id: 'Statement_v1' });
/** Who stated an item, and in which change. */
export type ItemStatement = z.output<typeof statement>;

export const statedItem = z
  .object({
    path: listOf(text).describe('Field names, map keys and the keys of list items, from the top of the aspect.'),
    value: json.optional().describe('Absent if a person has removed the item.'),
    statedBy: listOf(statement).describe('Those who state this value, or the edit that removed it.'),
    overrides: z
      .object({
        value: json,
        statedBy: listOf(statement),
        isNew: z.boolean().describe('The source said this after the edit.'),
      })
      .optional()
      .describe('What would stand if the edit were withdrawn.'),
  })
  .meta({ id: 'StatedItem_v1' });
export type StatedItem = z.output<typeof statedItem>;
