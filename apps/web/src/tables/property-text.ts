import { parseJson, stringifyJson, type Json } from '#base/json';

/**
 * JSON if it is JSON, else plain text, so that `PT1H` needs no quotes. A number that would not read back as it was
 * typed, such as the version `1.10`, is text. So is `null`, which would remove the property.
 */
export function valueOf(text: string): Json {
  try {
    const value = parseJson(text);
    return value === null || (typeof value === 'number' && String(value) !== text.trim()) ? text : value;
  } catch {
    return text;
  }
}

/** What `valueOf` reads as this value. */
export function textOf(value: Json | undefined): string {
  return typeof value === 'string' && valueOf(value) === value ? value : stringifyJson(value ?? null);
}
