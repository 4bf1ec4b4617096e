import { isJsonObject, stringifyJson, type Json } from '#base/json';
import { indented } from './words.js';

/** A value as indented lines, one field or item a line. It looks like YAML, and is for reading only. */
export function outline(value: Json): string[] {
  if (!hasParts(value)) return [typeof value === 'string' && value !== '' ? value : stringifyJson(value)];
  if (Array.isArray(value)) return value.flatMap((item) => outline(item).map((line, at) => (at ? '  ' : '- ') + line));
  return Object.entries(value).flatMap(([name, member = null]) =>
    hasParts(member) ? [`${name}:`, ...indented(outline(member))] : [`${name}: ${outline(member).join('')}`],
  );
}

function hasParts(value: Json): value is Extract<Json, object> {
  return (Array.isArray(value) || isJsonObject(value)) && Object.keys(value).length > 0;
}
