import { z } from 'zod';
import { Failure } from '#base/errors';
import { parseMoment } from './moment.js';

/** The most results that one page holds. Paging itself has no cap. */
export const MAX_PAGE_SIZE = 10_000;
const MAX_WAIT_SECONDS = 60;

/** Reads a body or a query. Throws a failure that names the field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => `${z.core.toDotPath(path) || 'the request'}: ${message}`);
  throw new Failure('invalid', issues.join('; '));
}

// Each of these ends in a plain schema, because the OpenAPI document describes a parameter by what it is read as.

/** A switch in a query: present without a value means true. */
export const queryFlag = z.stringbool({
  truthy: ['', 'true', '1'],
  falsy: ['false', '0'],
  error: 'must be true or false',
});

export const queryCount = z
  .string()
  .regex(/^\d{1,15}$/, 'must be a whole number, 0 or more')
  .transform(Number)
  .pipe(z.int());

export const positive = z.int().min(1, 'must be 1 or more');

/** A larger limit is not an error: the page is cut, and its cursor goes on from there. */
export const queryLimit = queryCount.overwrite((limit) => Math.min(limit, MAX_PAGE_SIZE));

export const querySeconds = z
  .string()
  .regex(/^\d+(\.\d+)?$/, 'must be a number of seconds')
  .transform((seconds) => Math.min(Number(seconds), MAX_WAIT_SECONDS))
  .pipe(z.number());

/** The version of an aspect: 0 is the current one, and -1 the one before it. */
export const queryVersion = z
  .string()
  .regex(/^-?\d{1,16}$/, 'must be a whole number')
  .transform(Number)
  .meta({ type: 'integer', format: 'int64' })
  .default(0);

/** Text that Postgres can take as a parameter. */
export const queryText = z.string().refine((text) => !text.includes('\0'), 'must not contain NUL');

/** A parameter that may be repeated. */
export function queryList(item: z.ZodString = queryText): z.ZodType<string[]> {
  return z.union([item.transform((one) => [one]), z.array(item)]).pipe(z.array(z.string()));
}

/** Names, in a parameter that may be repeated or have commas. */
export const queryNames = queryList(z.string())
  .overwrite((lists) => lists.flatMap((list) => list.split(',').filter(Boolean)))
  .default([]);

export const queryMoment = z
  .string()
  .transform((text, context) => {
    const moment = parseMoment(text);
    if (moment.ok) return moment.value;
    context.addIssue(moment.error);
    return z.NEVER;
  })
  .meta({ type: 'string', description: 'A sequence or an ISO time.' });
