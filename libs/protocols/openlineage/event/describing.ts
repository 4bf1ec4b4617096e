import { encodeUrnPart, formatUrn } from '#base/urn';
import type { Describing } from './schema.js';

export type Owner = { owner: string; type: string };
export type Tag = { tag: string; column?: string };

/** Absent where the event is silent, and empty where it takes the facet back. */
export interface Descriptions {
  readonly description?: string;
  readonly owners?: Owner[];
  readonly tags?: Tag[];
}

export function descriptionsOf(facets: Describing = {}, spell = (column: string) => column): Descriptions {
  const { documentation, ownership, tags } = facets;
  return {
    description: documentation === null ? '' : documentation?.description || undefined,
    owners: ownership === null ? [] : ownership?.owners.flatMap(ownerOf),
    tags:
      tags === null
        ? []
        : tags?.tags
            .filter(({ key }) => key.trim() !== '')
            .map(({ key, value, field }) => ({ tag: tagUrn(key, value), column: field ? spell(field) : undefined })),
  };
}

function ownerOf({ name, type = '' }: { name: string; type?: string }): Owner[] {
  const [, kind = 'user', id = ''] = /^(?:(?:urn:li:corp)?(user|team|group):)?(.*)$/is.exec(name.trim()) ?? [];
  // Airflow masks an owner whose name is also a password.
  if (/^\**$/.test(id.trim())) return [];
  const role = /business/i.test(type) ? 'BUSINESS_OWNER' : /steward/i.test(type) ? 'DATA_STEWARD' : 'TECHNICAL_OWNER';
  const entityType = kind.toLowerCase() === 'user' ? 'corpuser' : 'corpGroup';
  return [{ owner: formatUrn(entityType, [encodeUrnPart(id.trim())]), type: role }];
}

/** Airflow repeats a plain tag as its value, and dbt gives it the value `true`. */
function tagUrn(key: string, value = ''): string {
  const isPlain = ['', key, 'true'].includes(value);
  return formatUrn('tag', [encodeUrnPart((isPlain ? key : `${key}:${value}`).trim())]);
}
