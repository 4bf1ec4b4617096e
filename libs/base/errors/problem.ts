/** What is wrong with a value, and where in it: `owners[0].type`, or empty for the whole. */
export interface Problem {
  readonly path: string;
  readonly message: string;
}

/** The result of reading input that may be bad. */
export type Result<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly error: string };

export function ok<T>(value: T): Result<T> {
  return { ok: true, value };
}

export function refused(error: string): Result<never> {
  return { ok: false, error };
}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** Quotes users' text for an error message, cut to a readable length. */
export function quote(text: string, maxLength = 200): string {
  return JSON.stringify(text.length > maxLength ? `${text.slice(0, maxLength)}…` : text);
}
