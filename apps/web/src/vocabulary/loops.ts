/** Each loop among these parents, once, from child to parent. What merely hangs below a loop is not part of it. */
export function loopsIn(parents: ReadonlyMap<string, string>): string[][] {
  const seen = new Set<string>();
  const loops: string[][] = [];
  for (const start of parents.keys()) {
    const climb: string[] = [];
    let at: string | undefined = start;
    for (; at !== undefined && !seen.has(at); at = parents.get(at)) {
      seen.add(at);
      climb.push(at);
    }
    if (at !== undefined && climb.includes(at)) loops.push(climb.slice(climb.indexOf(at)));
  }
  return loops;
}
