import { z } from 'zod';
import { parseMoment } from '#core/catalog';
import { Failure } from '#base/errors';

/** Reads a body or a query. Throws a failure that names the field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${z.core.toDotPath(path) || 'the request'}: ${message}`);
  throw new Failure('invalid', issues.join('; '));
}

/** A switch in a query: present without a value means true. */
export const queryFlag = z.stringbool({
  truthy: ['', 'true', '1'],
  falsy: ['false', '0'],
  error: 'must be true or false',
});

export const queryCount = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a whole number, 0 or more')
  .transform(Number);

/** Text that Postgres can take as a parameter. */
export const queryText = z.string().refine((text) => !text.includes('\0'), 'must not contain NUL');

/** A parameter that may be repeated. */
export const queryList = z.union([queryText.transform((one) => [one]), z.array(queryText)]);

/** A sequence or an ISO time. */
export const queryMoment = z.string().transform((text, context) => {
  const moment = parseMoment(text);
  if (moment.ok) return moment.value;
  context.addIssue(moment.error);
  return z.NEVER;
});
