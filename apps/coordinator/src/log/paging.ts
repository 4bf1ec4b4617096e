import { z } from 'zod';
import { queryCount } from '#core/api';

const MAX_PAGE = 10_000;
const MAX_WAIT_SECONDS = 60;

/** A larger limit is not an error: the page is cut, and its cursor goes on from there. */
export const pageLimit = queryCount.transform((limit) => Math.min(limit, MAX_PAGE));

/** `wait` is in seconds. */
export const waitMs = z
  .string()
  .regex(/^\d+(\.\d+)?$/, 'must be a number of seconds')
  .transform((seconds) => Math.min(Number(seconds), MAX_WAIT_SECONDS) * 1000)
  .default(0);
