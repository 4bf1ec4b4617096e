/**
 * The kind of fault for each round. Each deal is a shuffle. The first holds every kind and is never cut short; after it,
 * a kind is in one of each `every` deals.
 */
export function deal(kinds: Record<string, { every: number }>, rounds: number, random: (below: number) => number) {
  const names = Object.keys(kinds);
  const dealt: string[] = [];
  const total = names.length > 0 ? Math.max(rounds, names.length) : 0;
  for (let number = 0; dealt.length < total; number++) {
    const deck = names.filter((name) => number % kinds[name].every === 0);
    while (deck.length > 0) dealt.push(...deck.splice(random(deck.length), 1));
  }
  return dealt.slice(0, total);
}
