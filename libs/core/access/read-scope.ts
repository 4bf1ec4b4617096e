/**
 * The URNs that a caller may read: those that any rule admits, or with null every one. It is plain data, so it can cross
 * threads, and each store compiles it into a filter of its own.
 */
export type ReadScope = readonly (EntityRule | TableRule)[] | null;

export interface EntityRule {
  /** `*` is every type but Druid's tables. */
  readonly entityType: string;
  readonly urnGlob: string;
}

/** Druid's tables of one schema. The glob is over the bare name, in which an escape of the URN is one character. */
export interface TableRule {
  readonly schema: string;
  readonly nameGlob: string;
}

/** `*` stands for any run of characters, and nothing else is special. No backtracking, since the name comes from the caller. */
export function matchesGlob(glob: string, name: string): boolean {
  const [first = '', ...pieces] = glob.split('*');
  const last = pieces.pop();
  if (last === undefined) return name === first;
  if (!name.startsWith(first)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const at = name.indexOf(piece, end);
    if (at < 0) return false;
    end = at + piece.length;
  }
  return name.endsWith(last) && name.length - last.length >= end;
}
