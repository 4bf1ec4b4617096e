import { isUtf8 } from 'node:buffer';
import { isJsonObject, type Json } from '#base/json';
import { field } from './envelope.js';

/**
 * In Rest.li's JSON the `value` of an aspect is bytes, one to a character, and the Java client sends UTF-8 that way.
 * Other senders put the text itself there. This gives an MCP whose values are text, whichever was sent.
 */
export function withBytesDecoded(mcp: Json): Json {
  if (!isJsonObject(mcp)) return mcp;
  let decoded = mcp;
  for (const name of ['aspect', 'entityKeyAspect']) {
    const aspect = field(mcp, name);
    if (!isJsonObject(aspect)) continue;
    const sent = field(aspect, 'value');
    const value = typeof sent === 'string' ? utf8In(sent) : undefined;
    if (value !== undefined) decoded = { ...decoded, [name]: { ...aspect, value } };
  }
  return decoded;
}

/** Nothing for ASCII, which reads the same either way, or for characters that are not the bytes of UTF-8. */
function utf8In(characters: string): string | undefined {
  if (Buffer.byteLength(characters) === characters.length || /[\u0100-\uffff]/.test(characters)) return undefined;
  const bytes = Buffer.from(characters, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : undefined;
}
