import { ok, quote, refused, type Result } from '#base/errors';

export interface Urn {
  readonly namespace: string;
  readonly entityType: string;
  /** The key's parts as written: nested URNs stay raw and nothing is percent-decoded. */
  readonly parts: readonly string[];
}

const HEAD = /^urn:([a-z][a-z0-9-]{0,31}):([a-z][A-Za-z0-9_]*)(:|$)/;

/** Checks syntax only. Whether the parts fit the entity type's key is the registry's question. */
export function parseUrn(text: string): Result<Urn> {
  const [head, namespace, entityType, colon] = HEAD.exec(text) ?? [];
  if (!head || !namespace || !entityType) return refused(`${quote(text)} is not a URN: expected urn:li:<type>:<key>`);
  if (!colon) return ok({ namespace, entityType, parts: [] });
  const parts = splitKey(text.slice(head.length));
  return parts.ok
    ? ok({ namespace, entityType, parts: parts.value })
    : refused(`${quote(text)} is not a URN: ${parts.error}`);
}

export function formatUrn(entityType: string, parts: readonly string[], namespace = 'li'): string {
  const [only] = parts;
  if (only === undefined) return `urn:${namespace}:${entityType}`;
  const bare = parts.length === 1 && !only.startsWith('(');
  return `urn:${namespace}:${entityType}:${bare ? only : `(${parts.join(',')})`}`;
}

/** The entity type of a URN that is known to be valid. */
export function entityTypeOf(urn: string): string {
  const start = urn.indexOf(':', 'urn:'.length) + 1;
  const end = urn.indexOf(':', start);
  return start === 0 ? '' : urn.slice(start, end < 0 ? undefined : end);
}

/** The parts of a URN's key; none if the text is no URN. */
export function partsOf(urn: string): readonly string[] {
  const parsed = parseUrn(urn);
  return parsed.ok ? parsed.value.parts : [];
}

/** The dataset of a column. Any other entity is its own asset. */
export function assetOf(urn: string): string {
  return entityTypeOf(urn) === COLUMN_TYPE ? (partsOf(urn)[0] ?? urn) : urn;
}

export const COLUMN_TYPE = 'schemaField';

/** The URNs of an entity's columns, and no others, sort from `from` to before `before`. */
export function columnUrnBounds(urn: string): { from: string; before: string } {
  return { from: `urn:li:${COLUMN_TYPE}:(${urn},`, before: `urn:li:${COLUMN_TYPE}:(${urn}-` };
}

/** Makes a name safe as a key part the way DataHub's clients do. `%` is left alone, so this cannot be reversed. */
export function encodeUrnPart(name: string): string {
  return name.replace(/[,()␟]/g, (reserved) =>
    reserved === '(' ? '%28' : reserved === ')' ? '%29' : encodeURIComponent(reserved),
  );
}

/** A key part as people read it. Only what `encodeUrnPart` writes is decoded, since a name may hold a `%` of its own. */
export function decodeUrnPart(part: string): string {
  return part.replace(/%(28|29|2C|E2%90%9F)/gi, decodeURIComponent);
}

function splitKey(key: string): Result<string[]> {
  if (key === '') return refused('its key is empty');
  const isTuple = key.startsWith('(');
  const parts: string[] = [];
  let depth = 0;
  let start = 1;
  for (let at = 0; at < key.length; at++) {
    const character = key[at];
    if (character === '(') depth++;
    else if (character === ')' && --depth < 0) break;
    if (!isTuple || !((character === ',' && depth === 1) || depth === 0)) continue;
    if (at === start) return refused(`part ${parts.length + 1} of its key is empty`);
    if (depth === 0 && at !== key.length - 1) return refused('text follows the parenthesis that closes its key');
    parts.push(key.slice(start, at));
    start = at + 1;
  }
  if (depth !== 0) return refused('its parentheses do not balance (write %28 and %29 for those in a name)');
  return ok(isTuple ? parts : [key]);
}
