import { entityTypeOf } from '#base/urn';

/** What there is to show of an entity, with its size: each aspect that it has, and each aspect that refers to it. */
type Traits = Map<string, number>;

/** A few entities of each type that between them have every trait that the type has in this catalog. */
export async function sampleEntities(get): Promise<string[]> {
  const entities = await readTraits(get);
  const samples: string[] = [];
  const shown = new Set<string>();
  for (;;) {
    const news = (traits: Traits) => [...traits].filter(([name]) => !shown.has(name));
    const worth = (traits: Traits) => news(traits).reduce((sum, [, size]) => sum + Math.log(1 + size), 0);
    const [best] = [...entities]
      .map(([urn, traits]) => ({ urn, traits, worth: worth(traits) }))
      .sort((a, b) => b.worth - a.worth);
    if (!best?.worth) return samples.sort();
    samples.push(best.urn);
    for (const name of best.traits.keys()) shown.add(name);
  }
}

async function readTraits(get): Promise<Map<string, Traits>> {
  const entities = new Map<string, Traits>();
  const written = new Set<string>();
  function note(urn: string, trait: string, size: number) {
    const traits = entities.get(urn) ?? new Map();
    const name = `${entityTypeOf(urn)} ${trait}`;
    entities.set(urn, traits.set(name, (traits.get(name) ?? 0) + size));
  }
  for (let after = 0, head = Infinity; after < head;) {
    const page = await get(`/api/v1/changes?after=${after}&limit=1000`);
    for (const { urn, aspectName, value } of page.changes) {
      const text = JSON.stringify(value ?? {});
      written.add(urn);
      note(urn, aspectName, text.length);
      for (const [, other] of text.matchAll(/"(urn:li:[^"]+)"/g)) note(other, `in ${aspectName}`, 100);
    }
    [after, head] = [page.through, page.head];
  }
  return new Map([...entities].filter(([urn]) => written.has(urn)));
}
