import type { JsonObject } from '#base/json';
import { formatUrn } from '#base/urn';
import type { Model } from '#model/registry';
import type { Proposal } from '#core/events';
import { PATH_PLATFORMS, PLATFORMS } from './platforms.js';

const DATA_TYPES = [
  ['string', 'String', 'Plain text.'],
  ['number', 'Number', 'A whole or fractional number.'],
  ['urn', 'URN', 'A reference to an entity.'],
  ['rich_text', 'Rich text', 'Text in Markdown.'],
  ['date', 'Date', 'A calendar day, written as 2026-01-31.'],
] as const;

const OWNERSHIP_TYPES = [
  ['technical_owner', 'Technical Owner', 'Builds the asset and keeps it running.'],
  ['business_owner', 'Business Owner', 'Decides what the asset is for and what it means.'],
  ['data_steward', 'Data Steward', 'Looks after its quality and its proper use.'],
  ['none', 'None', 'An owner whose role is not stated.'],
] as const;

/** Fixed, so that every new catalog starts with the same values. */
const STAMP = { time: 0, actor: 'urn:li:corpuser:__datahub_system' };

/** What an empty catalog starts with: the entities that connectors refer to but never send. */
export function seedProposals(model: Model): Proposal[] {
  return [...platforms(), ...dataTypes(), ...entityTypes(model), ...ownershipTypes()];
}

function platforms(): Proposal[] {
  return Object.entries(PLATFORMS).flatMap(([type, displayNames]) =>
    Object.entries(displayNames).map(([name, displayName]) =>
      upsert('dataPlatform', name, 'dataPlatformInfo', {
        name,
        displayName,
        type,
        datasetNameDelimiter: PATH_PLATFORMS.has(name) ? '/' : '.',
      }),
    ),
  );
}

function dataTypes(): Proposal[] {
  return DATA_TYPES.map(([name, displayName, description]) =>
    upsert('dataType', `datahub.${name}`, 'dataTypeInfo', {
      qualifiedName: `datahub.${name}`,
      displayName,
      description,
    }),
  );
}

function entityTypes(model: Model): Proposal[] {
  return [...model.entities.values()].map(({ name }) =>
    upsert('entityType', `datahub.${name}`, 'entityTypeInfo', { qualifiedName: `datahub.${name}`, displayName: name }),
  );
}

function ownershipTypes(): Proposal[] {
  return OWNERSHIP_TYPES.map(([id, name, description]) =>
    upsert('ownershipType', `__system__${id}`, 'ownershipTypeInfo', {
      name,
      description,
      created: STAMP,
      lastModified: STAMP,
    }),
  );
}

function upsert(entityType: string, id: string, aspectName: string, value: JsonObject): Proposal {
  return { changeType: 'UPSERT', urn: formatUrn(entityType, [id]), aspectName, value };
}
