const MAGIC = 0;
const HEADER_BYTES = 5;

/** Confluent's wire format: a zero byte, the schema's id in four bytes, then Avro binary. */
export function frame(schemaId: number, body: Buffer): Buffer {
  const framed = Buffer.allocUnsafe(HEADER_BYTES + body.length);
  framed.writeUInt32BE(schemaId, framed.writeUInt8(MAGIC));
  framed.set(body, HEADER_BYTES);
  return framed;
}

/** Gives nothing for bytes that are not in that format. No JSON text is, as none starts with a zero byte. */
export function unframe(bytes: Buffer): { schemaId: number; body: Buffer } | undefined {
  if (bytes.length < HEADER_BYTES || bytes[0] !== MAGIC) return undefined;
  return { schemaId: bytes.readUInt32BE(1), body: bytes.subarray(HEADER_BYTES) };
}
