/** Most strings are names, and up to this length a call into Node's encoder costs more than the work itself. */
export const MAX_SHORT_TEXT = 40;

/** Writes one byte a character. False if the text is not short or not ASCII, and then it may have written a part. */
export function writeShortAscii(bytes: Buffer, text: string, at: number): boolean {
  if (text.length > MAX_SHORT_TEXT) return false;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) return false;
    bytes[at + index] = code;
  }
  return true;
}
