import { z } from 'zod';

export type Role = 'serve' | 'coordinator' | 'broker';

/** One setting. Its key gives its names: `databaseUrl` is `--database-url` and `CADASTRE_DATABASE_URL`. */
export interface Setting {
  readonly description: string;
  /** What the flag's value is called in the help. A switch has none. */
  readonly argument?: string;
  /** The flag may be repeated; the variable separates its values with commas. */
  readonly repeatable?: true;
  readonly roles: readonly Role[];
  /** Reads the text given, a list of texts if repeatable, or `undefined`. */
  readonly schema: z.ZodType;
}

export const EVERY_SERVER = ['serve', 'coordinator', 'broker'] as const;
export const COORDINATORS = ['serve', 'coordinator'] as const;

export const toggle = z.stringbool({ error: 'must be true or false' }).default(false);

/** A setting of every server that takes any text and has no default. */
export function optionalText(
  description: string,
  argument: string,
): Setting & { schema: z.ZodType<string | undefined> } {
  return { description, argument, roles: EVERY_SERVER, schema: z.string().optional() };
}

export function wholeNumber(min: number, max: number): z.ZodType<number, string> {
  const error = `must be a whole number from ${min} to ${max}`;
  return z.string().regex(/^\d+$/, error).transform(Number).pipe(z.number().min(min, error).max(max, error));
}

export const httpUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' })
  .transform((url) => url.replace(/\/+$/, ''));

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** Reads `90d`, `12h`, `30m` or `45s`. */
export const durationMs = z
  .string()
  .regex(/^[1-9]\d{0,5}[smhd]$/, 'must be a duration such as 90d, 12h, 30m or 45s')
  .transform((text) => parseInt(text) * UNIT_MS[text.slice(-1) as keyof typeof UNIT_MS]);
