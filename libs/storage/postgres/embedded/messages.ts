/** What the main thread asks of the worker. Bytes are Postgres's wire protocol, in whole messages. */
export type Request =
  | { readonly kind: 'open'; readonly session: number }
  | { readonly kind: 'send'; readonly session: number; readonly bytes: Uint8Array }
  | { readonly kind: 'stop' };

export type Reply =
  | { readonly kind: 'started' }
  | { readonly kind: 'maintenance'; readonly running: boolean }
  | { readonly kind: 'crashed'; readonly reason: string }
  | { readonly kind: 'bytes'; readonly session: number; readonly bytes: Uint8Array };

/** Joins chunks into memory of their own, which can be handed to another thread without a copy. */
export function joinBytes(chunks: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const joined = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}
