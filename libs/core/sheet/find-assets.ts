import { ok, quote, refused, type Result } from '#base/errors';
import { groupBy } from '#base/multimap';
import { encodeUrnPart } from '#base/urn';
import { checkUrn } from '#model/registry';
import type { SearchHit } from '#core/api';
import { criterionOf } from '#core/catalog';
import { nameOf, platformNameOf } from './assets.js';
import type { Cells } from './cells.js';
import { ambiguity } from './directory.js';
import { searchAll, type Reads } from './reads.js';

/** The name that results show, and the one in a dataset's URN. */
const NAME_FIELDS = ['_entityName', 'id'];
const NAMES_PER_QUERY = 1000;

/** Gives the URN that a row is about: its `urn`, or else the one asset with its `name`, and its `platform` and `type` if given. */
export async function assetFinder(reads: Reads, rows: readonly Cells[]): Promise<(row: Cells) => Result<string>> {
  const names = new Set(rows.map(subjectOf).filter((text) => text !== '' && !text.startsWith('urn:')));
  const hits = await hitsNamed(reads, [...names]);
  const linked = await reads.search.assetNames({ urns: hits.map(({ urn }) => urn) }, reads.principal);
  const candidates = hits.flatMap((hit, at) =>
    [hit.name, nameOf(hit)].map((name) => ({ hit, name, primary: linked[at]?.[0] ?? hit.urn })),
  );
  const byName = groupBy(candidates, ({ name }) => name.toLowerCase());

  return (row) => {
    const text = subjectOf(row);
    if (text === '') return refused('it names no asset');
    if (text.startsWith('urn:')) {
      const checked = checkUrn(reads.model, text);
      return checked.ok ? ok(checked.value.urn) : checked;
    }
    const alike = (byName.get(text.toLowerCase()) ?? []).filter(({ hit }) => fits(hit, row));
    const exact = alike.filter(({ name }) => name === text);
    const [only, ...others] = new Set((exact.length > 0 ? exact : alike).map(({ primary }) => primary));
    const where = row.platform ? ` on ${quote(row.platform)}` : '';
    if (only === undefined) return refused(`there is no ${row.type || 'asset'} ${quote(text)}${where}`);
    return others.length === 0 ? ok(only) : refused(ambiguity(text, [only, ...others]));
  };
}

function subjectOf({ urn, name = '' }: Cells): string {
  return urn || name;
}

function fits(hit: SearchHit, { platform, type, column }: Cells): boolean {
  const agrees = (cell: string | undefined, value: string): boolean =>
    !cell || cell.toLowerCase() === value.toLowerCase();
  return agrees(platform, platformNameOf(hit)) && agrees(column ? 'dataset' : type, hit.entityType);
}

async function hitsNamed(reads: Reads, names: readonly string[]): Promise<SearchHit[]> {
  const hits = new Map<string, SearchHit>();
  for (let at = 0; at < names.length; at += NAMES_PER_QUERY) {
    const values = [...new Set(names.slice(at, at + NAMES_PER_QUERY).flatMap((name) => [name, encodeUrnPart(name)]))];
    const filter = NAME_FIELDS.map((field) => [criterionOf({ field, values, condition: 'IEQUAL' })]);
    for (const hit of await searchAll(reads, { filter })) hits.set(hit.urn, hit);
  }
  return [...hits.values()];
}
