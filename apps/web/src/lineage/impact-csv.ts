import { stringify } from 'csv-stringify/browser/esm/sync';
import { entityTypeOf } from '#base/urn';
import type { AffectedAsset } from '#core/api';
import { reasonOf, type NameOf } from './impact-names.js';

export interface ImpactRow extends AffectedAsset {
  readonly platforms: readonly string[];
}

/** A cell that a spreadsheet would run as a formula gets an apostrophe first. The BOM tells Excel that it is UTF-8. */
export function impactCsv(assets: readonly ImpactRow[], nameOf: NameOf, isOfColumn: boolean): string {
  const rows = assets.map((asset) => [
    asset.distance,
    nameOf(asset.urn),
    asset.columns.join('; '),
    entityTypeOf(asset.urn),
    asset.platforms.join(' + '),
    asset.owners.map((owner) => `${nameOf(owner)} (${owner})`).join('; '),
    asset.urn,
    ...(isOfColumn ? [String(asset.traced), reasonOf(asset, nameOf)] : []),
  ]);
  const header = [
    'distance',
    'name',
    'column',
    'type',
    'platform',
    'owners',
    'urn',
    ...(isOfColumn ? ['traced', 'why'] : []),
  ];
  return stringify([header, ...rows], { escape_formulas: true, bom: true, quoted_match: /[;\t\r]/ });
}
