/**
 * Lets synchronous code read from a remote store, as Decide reads from the database. What is not loaded yet is noted and reads as
 * empty. Then all that was noted is loaded at once, and the code runs again, until a run notes nothing: only that one counts. So the
 * round trips are as many as lookups depend on each other, however many lookups there are.
 */
export interface Reads {
  /** For what is cheap enough to ask though the question may rest on an empty answer. */
  lookUp<Value>(key: unknown, load: () => Promise<Value>, empty: Value): Value;
  /** It is loaded only once every lookup before it is known. */
  measure<Value>(key: unknown, load: () => Promise<Value>, empty: Value): Value;
  /** It is loaded only once all before it is known, and the run ends here until then. */
  require<Value>(key: unknown, load: () => Promise<Value>): Value;
}

type Loads = Map<string, () => Promise<unknown>>;

const NOT_LOADED = new Error('the run needs an answer that is not loaded yet');

export async function replay<Answer>(run: (reads: Reads) => Answer): Promise<Answer> {
  const known = new Map<string, unknown>();
  for (;;) {
    const wanted: Record<keyof Reads, Loads> = { lookUp: new Map(), measure: new Map(), require: new Map() };
    const reader =
      (kind: keyof Reads) =>
      <Value>(key: unknown, load: () => Promise<Value>, empty?: Value): Value => {
        const text = JSON.stringify(key);
        if (known.has(text)) return known.get(text) as Value;
        wanted[kind].set(text, load);
        if (kind === 'require') throw NOT_LOADED;
        return empty as Value;
      };
    const next = (): Loads | undefined => Object.values(wanted).find(({ size }) => size > 0);
    try {
      const answer = run({ lookUp: reader('lookUp'), measure: reader('measure'), require: reader('require') });
      if (!next()) return answer;
    } catch (error) {
      if (!next()) throw error;
    }
    await Promise.all([...(next() ?? [])].map(async ([key, load]) => known.set(key, await load())));
  }
}
