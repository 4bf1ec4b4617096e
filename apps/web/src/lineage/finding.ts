export type Names = ReadonlyMap<string, string>;

/** Whether an entity's URN or name holds the text. */
export function finder(find: string, names?: Names): (urn: string) => boolean {
  const wanted = find.trim().toLowerCase();
  return (urn) => [urn, names?.get(urn) ?? ''].some((text) => text.toLowerCase().includes(wanted));
}
