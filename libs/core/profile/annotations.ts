import type { Label, Place, Statements } from '#core/api';
import { joined, type Stated, type StoredEntity } from './stated.js';

/** Every field is optional, here and in each stored shape of this lib, because a read mutator may hide it. */
export interface Annotated {
  readonly globalTags?: { tags?: { tag?: string }[] };
  readonly glossaryTerms?: { terms?: { urn?: string }[] };
  readonly structuredProperties?: {
    properties?: { propertyUrn?: string; values?: Record<string, string | number>[] }[];
  };
  readonly documentation?: { documentations?: { documentation?: string }[] };
}

/** An entity has these as aspects, and a column's entry in a schema has some of them as fields. */
export interface Holder {
  readonly value: Annotated;
  readonly placeOf: (part: keyof Annotated) => Place;
}

export function holderOf({ urn, aspects }: StoredEntity): Holder {
  return { value: aspects, placeOf: (aspect) => ({ urn, aspect }) };
}

export function labelsOf(urns: readonly (string | undefined)[] | undefined, place: Place): Label[] {
  return urns?.flatMap((urn) => (urn ? { urn, from: [place] } : [])) ?? [];
}

export function annotationsOf(holders: readonly Holder[]): Pick<Statements, 'tags' | 'terms' | 'structuredProperties'> {
  return {
    tags: joined(holders.flatMap(tagsOf)),
    terms: joined(holders.flatMap(termsOf)),
    structuredProperties: joined(holders.flatMap(propertiesOf)),
  };
}

export function documentationOf(holders: readonly Holder[]): Stated<{ text: string }>[] {
  return joined(
    holders.flatMap(({ value, placeOf }) =>
      (value.documentation?.documentations ?? []).flatMap(({ documentation: text }) =>
        text ? { text, from: [placeOf('documentation')] } : [],
      ),
    ),
  );
}

/** A person's words stand over any source's, and otherwise the first text counts. */
export function chosenDescription(
  candidates: readonly Stated<{ text: unknown; edited: boolean }>[],
): Statements['description'] {
  const texts = joined(
    candidates.flatMap(({ text, edited, from }) => (typeof text === 'string' && text ? { text, edited, from } : [])),
  );
  return texts.find(({ edited }) => edited) ?? texts[0];
}

function tagsOf({ value, placeOf }: Holder): Label[] {
  const urns = value.globalTags?.tags?.map(({ tag }) => tag);
  return labelsOf(urns, placeOf('globalTags'));
}

function termsOf({ value, placeOf }: Holder): Label[] {
  const urns = value.glossaryTerms?.terms?.map(({ urn }) => urn);
  return labelsOf(urns, placeOf('glossaryTerms'));
}

function propertiesOf({ value, placeOf }: Holder): Statements['structuredProperties'] {
  return (value.structuredProperties?.properties ?? []).flatMap(({ propertyUrn: urn, values = [] }) =>
    urn
      ? { urn, values: values.flatMap((union) => Object.values(union)), from: [placeOf('structuredProperties')] }
      : [],
  );
}
