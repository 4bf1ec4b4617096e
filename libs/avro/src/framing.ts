const MAGIC = 0;
const HEADER_BYTES = 5;

/** Confluent's wire format: a zero byte, the schema's id in four bytes, then Avro binary. */
export function frame(schemaId: number, body: Buffer): Buffer {
  const header = Buffer.alloc(HEADER_BYTES, MAGIC);
  header.writeUInt32BE(schemaId, 1);
  return Buffer.concat([header, body]);
}

/** Gives nothing for bytes that are not in that format. No JSON text is, as none starts with a zero byte. */
export function unframe(bytes: Buffer): { schemaId: number; body: Buffer } | undefined {
  if (bytes.length < HEADER_BYTES || bytes[0] !== MAGIC) return undefined;
  return { schemaId: bytes.readUInt32BE(1), body: bytes.subarray(HEADER_BYTES) };
}
