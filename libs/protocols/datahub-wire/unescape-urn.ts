const ESCAPE = /\\u(1f[0-9a][0-9a-f]{2}|(?!00[0-7])[0-9a-f]{4})/gi;

/**
 * On a single `ingestProposal`, DataHub's emitter replaces each character beyond ASCII by the literal text `\uXXXX`. This
 * undoes it. Five digits are ambiguous, and are read as one character only in the emoji blocks. A URN that still holds such
 * a character did not pass through that emitter, and is left as it is.
 */
export function unescapeUrn(urn: string): string {
  if (/[\u0080-\uffff]/.test(urn)) return urn;
  return urn.replace(ESCAPE, (_escape, digits: string) => String.fromCodePoint(parseInt(digits, 16)));
}
