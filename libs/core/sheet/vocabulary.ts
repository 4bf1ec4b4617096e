import { decodeUrnPart, partsOf } from '#base/urn';
import type { Model } from '#model/registry';
import { MAX_PAGE_SIZE } from '#core/api';
import type { ListField } from './cells.js';
import { Directory, type Entry } from './directory.js';
import { searchAll, type Reads } from './reads.js';

/** What can be named in the cells of a sheet. */
export type Vocabulary = Readonly<Record<ListField | 'roles', Directory>>;

/** These repeat the symbols of `OwnershipType`. */
export const BUILT_IN_ROLE = 'urn:li:ownershipType:__system__';

export async function loadVocabulary(reads: Reads): Promise<Vocabulary> {
  const people = await entriesOf(reads, ['corpuser', 'corpGroup'], 'owners');
  const customRoles = (await entriesOf(reads, ['ownershipType'])).filter(({ id }) => !id.startsWith(BUILT_IN_ROLE));
  return {
    owners: new Directory('user or group', await withEmails(reads, people)),
    roles: new Directory('role', [...builtInRoles(reads.model), ...customRoles]),
    tags: new Directory('tag', await entriesOf(reads, ['tag'], 'tags')),
    terms: new Directory('term', await entriesOf(reads, ['glossaryTerm'], 'glossaryTerms')),
  };
}

/** The entities of these types, and the values of a search field: connectors assign owners and tags that they never define. */
async function entriesOf(reads: Reads, entityTypes: string[], field?: string): Promise<Entry[]> {
  const defined = await searchAll(reads, { entityTypes, includeSoftDeleted: true });
  const names = new Map((field ? await valuesInUse(reads, field) : []).map((urn): [string, string[]] => [urn, []]));
  for (const { urn, name, removed } of defined) {
    if (removed) names.delete(urn);
    else names.set(urn, [name]);
  }
  return [...names].map(([id, own]) => ({ id, names: [...own, decodeUrnPart(partsOf(id).join())] }));
}

async function valuesInUse({ search, principal }: Reads, field: string): Promise<string[]> {
  const { facets } = await search.search({ limit: 0, facets: [field], facetLimit: MAX_PAGE_SIZE }, principal);
  return facets.flatMap(({ values }) => values.map(({ value }) => value));
}

async function withEmails({ catalog, principal }: Reads, people: readonly Entry[]): Promise<Entry[]> {
  const urns = people.map(({ id }) => id);
  const infos = await catalog.aspects(principal, urns, ['corpUserInfo', 'corpGroupInfo']);
  const emails = new Map(infos.map(({ urn, value }) => [urn, value.email]));
  return people.map(({ id, names }) => {
    const email = emails.get(id);
    return { id, names: typeof email === 'string' ? [...names, email] : names };
  });
}

function builtInRoles(model: Model): Entry[] {
  const type = model.resolve({ kind: 'reference', name: 'com.linkedin.common.OwnershipType' });
  return (type.kind === 'enum' ? type.symbols : []).map(({ name }) => ({
    id: name,
    names: [name.toLowerCase().replaceAll('_', ' '), name],
  }));
}
