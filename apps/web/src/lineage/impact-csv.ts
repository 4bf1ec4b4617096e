import { stringify } from 'csv-stringify/browser/esm/sync';
import type { EntityView } from '../registry/entity-view.js';

export interface Impact {
  readonly distance: number;
  readonly urn: string;
  /** The entity itself, or a column's dataset. */
  readonly entity: Pick<EntityView, 'name' | 'entityType' | 'platform' | 'owners'>;
  readonly column?: string;
}

/** A cell that a spreadsheet would run as a formula gets an apostrophe first. The BOM tells Excel that it is UTF-8. */
export function impactCsv(impacts: readonly Impact[]): string {
  const rows = impacts.map(({ distance, urn, entity, column }) => [
    distance,
    entity.name,
    column,
    entity.entityType,
    entity.platform?.displayName,
    [...new Set(entity.owners.map(({ owner }) => owner))].join(' '),
    urn,
  ]);
  const header = ['distance', 'name', 'column', 'type', 'platform', 'owners', 'urn'];
  return stringify([header, ...rows], { escape_formulas: true, bom: true, quoted_match: /[;\t\r]/ });
}
