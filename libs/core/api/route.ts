import { z } from 'zod';
import type { Json, JsonObject } from '#base/json';

/** One route, under a key such as `GET /api/v1/runs/:id`. */
export interface Route {
  /** What generated clients call it. A route without one is between servers, and is left out of the OpenAPI document. */
  readonly id?: string;
  readonly summary: string;
  readonly query?: z.ZodObject;
  readonly body?: z.ZodType;
  /** Each item of the body is judged on its own, so `body` only describes it. */
  readonly judgesItems?: true;
  readonly reply: z.ZodType;
  /** Other statuses that come with the same reply, and what they mean. */
  readonly statuses?: Readonly<Record<number, string>>;
  /** The reply is a stream of this type, unless it is the JSON of `reply`. */
  readonly streams?: string;
}

export type Routes = Readonly<Record<`${'GET' | 'POST' | 'DELETE'} /${string}`, Route>>;

export const text = z.string();
export const long = z.int();
export const time = long.describe('Epoch milliseconds.');
export const json = z.custom<Json>();
export const jsonObject = z.custom<JsonObject>().meta({ type: 'object' });
export const nextCursor = text.optional().describe('For the next page. The last page has none.');

export function listOf<Item extends z.ZodType>(item: Item): z.ZodReadonly<z.ZodArray<Item>> {
  return z.array(item).readonly();
}
