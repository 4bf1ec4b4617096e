import { isUtf8 } from 'node:buffer';

/** Text as the `bytes` of a GenericAspect, in the form that `encode` takes them: one character a byte. */
export function bytesOf(text: string): string {
  return isAscii(text) ? text : Buffer.from(text).toString('latin1');
}

/** The inverse of `bytesOf`. Gives nothing for bytes that are not UTF-8. */
export function textOf(bytes: string): string | undefined {
  if (isAscii(bytes)) return bytes;
  const buffer = Buffer.from(bytes, 'latin1');
  return isUtf8(buffer) ? buffer.toString() : undefined;
}

function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}
