import { createHash } from 'node:crypto';
import { appendTo } from '#base/multimap';
import { entityTypeOf } from '#base/urn';
import {
  COLUMN_CHANNEL,
  encodeFields,
  ENTITY_NAME,
  fold,
  isPropertyField,
  NUMBER,
  PLACE,
  URN,
  type Fields,
  type SearchDocument,
} from '#core/indexing';
import {
  assetFields,
  GAP,
  isRemoved,
  isSpellable,
  joinedPath,
  looseForm,
  looseKey,
  nameTermsOf,
  postingsOf,
  presenceKey,
  shownPlaces,
  SUMMARIZED,
  valueKey,
  type Cluster,
} from '#core/search';
import {
  facetKeyOf,
  fitsInTerm,
  numberFor,
  sortableNumber,
  sortableText,
  sortBucketOf,
  valueTerm,
  valueTerms,
} from './value-terms.js';
import { ALONE, readableOf, visibleGroups, type Readable, type Visibility } from './views.js';

export interface StoredDocument {
  readonly id: string;
  readonly source: StoredSource;
}

/** One name, or one asset under the URN of its primary name. */
export interface StoredSource extends Readable, Visibility {
  /** The URNs that it is made of. */
  readonly names: readonly string[];
  /** All its fields, and those of a summary, as `encodeFields` writes them. */
  readonly fields: string;
  readonly summary: string;
  /** A hash of all the rest. */
  readonly digest: string;
  readonly removed: boolean;
  /** Its postings, and a key for each value and each field. */
  readonly terms: string;
  /** The terms of each column's name, and a `GAP`. */
  readonly columns: readonly string[];
  /** See `valueTerms`. */
  readonly values: readonly string[];
  /** The values of its structured properties as they are, each as a `valueTerm`. */
  readonly propertyValues: readonly string[];
  /** The fields and facets with a value that is too long for a term. A query reads such a document to answer for them. */
  readonly overlong: readonly string[];
  readonly spellings: readonly string[];
  readonly facets: Readonly<Record<string, readonly string[]>>;
  /** The keys of the places at which browsing shows it. */
  readonly places: readonly string[];
  /** Its name as `nameTermsOf` gives it, the words of that, and its ends from each word on. */
  readonly name: string;
  readonly nameWords: readonly string[];
  readonly nameEnds: readonly string[];
  readonly nameLength: number;
  readonly weight: number;
  readonly typeId: number;
  /** By bucket, the first value of each field as a `valueTerm`. */
  readonly sorts: Readonly<Record<string, readonly string[]>>;
}

/** A name's document, and what is made of it once for all the assets that it is part of. */
interface Part extends SearchDocument {
  readonly postings: string;
  readonly words: ReadonlySet<string>;
}

/** Terms hold no space and no `_`. A query names a column by at most 16 of them. */
const COLUMN = new RegExp(`(?<=(?:^| )${GAP} )(?:${COLUMN_CHANNEL.mark}[^ ]* ){1,17}${GAP}?`, 'g');

export function documentId(names: readonly string[]): string {
  return digestOf(JSON.stringify(names));
}

/**
 * Without a cluster, one for each document. With one, given the documents of all its names that have one: one for each name, and for
 * each asset that some caller may see.
 */
export function storedDocuments(documents: readonly SearchDocument[], cluster?: Cluster): StoredDocument[] {
  const parts = new Map(documents.map((document) => [document.urn, partOf(document)]));
  const groups = cluster ? visibleGroups(cluster) : documents.map(({ urn }) => ({ urns: [urn], visibility: ALONE }));
  return groups.flatMap(({ urns, visibility }) => {
    const [primary, ...others] = urns.flatMap((urn) => parts.get(urn) ?? []);
    if (!primary) return [];
    const source = { ...visibility, ...sourceOf(urns, [primary, ...others]) };
    return { id: documentId(urns), source: { ...source, digest: digestOf(JSON.stringify(source)) } };
  });
}

function partOf(document: SearchDocument): Part {
  const words = new Set<string>();
  return { ...document, postings: postingsOf(document, (term) => words.add(term)), words };
}

function sourceOf(
  names: readonly string[],
  parts: readonly [Part, ...Part[]],
): Omit<StoredSource, keyof Visibility | 'digest'> {
  const [primary] = parts;
  const isName = names.length === 1;
  const fields = isName
    ? primary.fields
    : assetFields(
        names,
        parts.map((part) => part.fields),
      );
  const overlong = new Set<string>();
  const fitting = (field: string, terms: readonly string[]): string[] => {
    const kept = terms.filter(fitsInTerm);
    if (kept.length < terms.length) overlong.add(field);
    return kept;
  };
  const compared = [...comparedValues(fields, parts)];
  const places = shownPlaces(fields.get(PLACE) ?? []);
  const facets = [...facetValues(parts).set(PLACE, places)].filter(([, values]) => values.length > 0);
  return {
    ...readableOf(primary.urn),
    names,
    fields: encodeFields(fields),
    summary: encodeFields(new Map([...fields].filter(([field]) => field === URN || SUMMARIZED.includes(field)))),
    removed: isRemoved(primary.fields),
    terms: [...parts.map(({ postings }) => postings), ...compared.flatMap(keysOf)].join(' '),
    columns: parts.flatMap(({ postings }) => postings.match(COLUMN) ?? []).filter(fitsInTerm),
    values: compared.flatMap(([field, values]) => fitting(field, valueTerms(field, values))),
    propertyValues: compared
      .filter(([field]) => isPropertyField(field))
      .flatMap(([field, values]) =>
        fitting(
          field,
          values.map((value) => valueTerm(field, 'text', value)),
        ),
      ),
    spellings: parts.flatMap(({ words }) => [...words].filter(isSpellable)),
    facets: Object.fromEntries(facets.map(([facet, values]) => [facetKeyOf(facet), fitting(facet, values)])),
    overlong: [...overlong],
    places: places.map((place) => valueKey(PLACE, place)),
    ...nameFields(nameTermsOf(fields.get(ENTITY_NAME)?.[0] ?? '')),
    weight: parts.reduce((most, { weight }) => Math.max(most, weight), isName ? primary.weight : 0),
    typeId: numberFor(entityTypeOf(primary.urn)),
    sorts: sortKeys(fields),
  };
}

function comparedValues(fields: Fields, parts: readonly Part[]): Fields {
  const compared = new Map(fields);
  for (const { source } of parts.flatMap(({ texts }) => texts)) {
    const { fieldName, fieldType } = source.leaf;
    const steps = fieldType === 'BROWSE_PATH_V2' && fields.get(fieldName);
    if (steps) compared.set(fieldName, [...steps, joinedPath(steps)]);
  }
  return compared;
}

/** Postings have keys for only some fields, since SQLite reads the documents for the rest. */
function keysOf([field, values]: readonly [string, readonly string[]]): string[] {
  const keys = [presenceKey(field)];
  for (const value of values) {
    const [folded, loose] = [fold(value), looseForm(value)];
    keys.push(valueKey(field, value));
    if (loose !== folded) keys.push(looseKey(field, loose));
  }
  return keys;
}

function facetValues(parts: readonly Part[]): Map<string, readonly string[]> {
  const values = new Map<string, string[]>();
  for (const { facets, fields } of parts)
    for (const [facet, counted] of facets)
      for (const field of counted) for (const value of fields.get(field) ?? []) appendTo(values, facet, value);
  return values;
}

function nameFields(name: string): Pick<StoredSource, 'name' | 'nameWords' | 'nameEnds' | 'nameLength'> {
  const nameWords = name.split(' ').filter(Boolean);
  const nameEnds = nameWords.slice(0, -1).map((_, at) => nameWords.slice(at).join(' '));
  return { name, nameWords, nameEnds, nameLength: [...name].length };
}

function sortKeys(fields: Fields): StoredSource['sorts'] {
  const buckets = new Map<string, string[]>();
  for (const [field, [first = '']] of fields) {
    if (field === URN || field === ENTITY_NAME) continue;
    const bucket = sortBucketOf(field);
    appendTo(buckets, bucket, valueTerm(field, 'text', sortableText(first)));
    if (NUMBER.test(first) || isPropertyField(field))
      appendTo(buckets, bucket, valueTerm(field, 'number', sortableNumber(first)));
  }
  return Object.fromEntries(buckets);
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}
