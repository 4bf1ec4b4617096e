/** What a DELETE names. Without an aspect it is the whole entity. */
export interface DeleteTarget {
  readonly urn: string;
  readonly aspect?: string;
}

export interface Lookups {
  readonly isUrn: (text: string) => boolean;
  readonly isAspect: (name: string) => boolean;
  readonly exists: (urn: string) => Promise<boolean>;
}

/** The escapes that DataHub's clients put into URNs themselves, for `(`, `)`, `,` and `␟`. */
const ESCAPES_IN_URNS = /(%28|%29|%2C|%E2%90%9F)/;

/**
 * Reads what follows the entity type in the path. DataHub's emitter does not percent-encode the URN that it deletes, so
 * there a `/` may belong to the URN and an escape may be literal. Such a path names the entity that is spelled just so.
 */
export async function deleteTargetOf(rawPath: string, { isUrn, isAspect, exists }: Lookups): Promise<DeleteTarget> {
  const unencoded = rawPath.startsWith('urn:');
  if (unencoded) {
    for (const urn of new Set([rawPath, decodeTransport(rawPath)]))
      if (isUrn(urn) && (await exists(urn))) return { urn };
  }
  const decode = (text: string): string =>
    unencoded && isUrn(decodeTransport(text)) ? decodeTransport(text) : decodeURIComponent(text);
  const [, head, last] = /^(.*)\/([^/]+)$/.exec(rawPath) ?? [];
  if (head !== undefined && last !== undefined && (!unencoded || isAspect(last)))
    return { urn: decode(head), aspect: last };
  return { urn: decode(rawPath) };
}

/** Undoes only what an HTTP library adds, such as the escapes of spaces and of characters beyond ASCII. */
function decodeTransport(text: string): string {
  return text
    .split(ESCAPES_IN_URNS)
    .map((piece, at) => (at % 2 === 1 ? piece : decodeURIComponent(piece)))
    .join('');
}
