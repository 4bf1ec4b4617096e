import { isJsonObject, type Json } from '#base/json';

const HIDDEN = '(hidden)';
/** The fields of a source that say where the data is. Any other may be a credential. */
const LOCATORS = new Set('type uris prefixes objects bucket path paths baseDir files filter objectGlob'.split(' '));

/** A table property as it may be printed: plans end up in the logs of CI. */
export function redactProperty(key: string, value: Json): Json {
  return key === 'source' || key === 'uriTemplate' ? redact(value) : value;
}

function redact(value: Json): Json {
  if (typeof value === 'string') return value.replace(/\/\/[^/]*@/, `//${HIDDEN}@`).replace(/\?.+/s, `?${HIDDEN}`);
  if (Array.isArray(value)) return value.map(redact);
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item = null]) => [key, LOCATORS.has(key) ? redact(item) : HIDDEN]),
  );
}
