import { entityTypeOf } from '#base/urn';
import type { Statements } from '#core/api';
import { annotationsOf, chosenDescription, documentationOf, holderOf, labelsOf } from './annotations.js';
import { describingAspects, descriptionFieldOf, isEditable } from './descriptions.js';
import { joined, type Stated, type StoredEntity } from './stated.js';

interface SharedAspects {
  readonly ownership?: { owners?: { owner?: string; type?: string; typeUrn?: string }[] };
  readonly domains?: { domains?: string[] };
  readonly deprecation?: { deprecated?: boolean; note?: string; replacement?: string };
  readonly institutionalMemory?: { elements?: { url?: string; description?: string }[] };
}

interface Name {
  readonly urn: string;
  readonly aspects: SharedAspects;
}

/** The aspects, apart from descriptions, that `statementsOf` reads. */
export const STATEMENT_ASPECTS = [
  'ownership',
  'globalTags',
  'glossaryTerms',
  'domains',
  'deprecation',
  'institutionalMemory',
  'structuredProperties',
];

/** What the names of one asset say, joined. Where only one thing can show, the earlier name's does. */
export function statementsOf(names: readonly StoredEntity[]): Statements {
  const holders = names.map(holderOf);
  const documentation = documentationOf(holders).map((each) => ({ ...each, edited: false }));
  return {
    description: chosenDescription([...names.flatMap(descriptionsOf), ...documentation]),
    deprecation: deprecationOf(names),
    owners: joined(names.flatMap(ownersOf)),
    ...annotationsOf(holders),
    domains: joined(names.flatMap(domainsOf)),
    links: joined(names.flatMap(linksOf)),
  };
}

function descriptionsOf({ urn, aspects }: StoredEntity): Stated<{ text: unknown; edited: boolean }>[] {
  return describingAspects(entityTypeOf(urn), Object.keys(aspects)).map((aspect) => ({
    text: aspects[aspect]?.[descriptionFieldOf(aspect)],
    edited: isEditable(aspect),
    from: [{ urn, aspect }],
  }));
}

/** That of the first entity that is deprecated. */
export function deprecationOf(entities: readonly StoredEntity[]): Statements['deprecation'] {
  return joined(entities.flatMap(ownDeprecation))[0];
}

function ownDeprecation({ urn, aspects: { deprecation } }: Name): NonNullable<Statements['deprecation']>[] {
  if (!deprecation?.deprecated) return [];
  return [{ note: deprecation.note, replacement: deprecation.replacement, from: [{ urn, aspect: 'deprecation' }] }];
}

function ownersOf({ urn, aspects }: Name): Statements['owners'] {
  return (aspects.ownership?.owners ?? []).flatMap(({ owner, type = 'NONE', typeUrn }) =>
    owner ? { owner, type, typeUrn, from: [{ urn, aspect: 'ownership' }] } : [],
  );
}

function domainsOf({ urn, aspects }: Name): Statements['domains'] {
  return labelsOf(aspects.domains?.domains, { urn, aspect: 'domains' });
}

function linksOf({ urn, aspects }: Name): Statements['links'] {
  return (aspects.institutionalMemory?.elements ?? []).flatMap(({ url, description = '' }) =>
    url ? { url, description, from: [{ urn, aspect: 'institutionalMemory' }] } : [],
  );
}
