import type { Draft } from '#core/events';
import type { Kept } from '#core/pipeline';
import type { Piece } from './rollback-pieces.js';

/** A rollback in numbers, as far as its caller may read what it changed. */
export interface RollbackReport {
  /** The rollback's own run, if it logged anything. */
  runId?: string;
  sequence: number;
  entities: number;
  entitiesDeleted: number;
  restored: number;
  deleted: number;
  kept: number;
  /** The first of each. Points make way for versioned aspects. */
  readonly drafts: Draft[];
  readonly conflicts: Kept[];
}

const SAMPLE = 100;

export class RollbackTally {
  readonly report: RollbackReport;
  /** An entity's changes follow each other, so counting entities needs only the last. */
  private lastUrn?: string;

  constructor(
    private readonly keyAspects: readonly string[],
    sequence: number,
  ) {
    const counts = { entities: 0, entitiesDeleted: 0, restored: 0, deleted: 0, kept: 0 };
    this.report = { sequence, ...counts, drafts: [], conflicts: [] };
  }

  add({ drafts, kept, readable }: Piece): void {
    const { report } = this;
    for (const draft of drafts.filter(({ urn }) => readable.has(urn))) {
      if (draft.urn !== this.lastUrn) report.entities++;
      this.lastUrn = draft.urn;
      if (draft.value !== null) report.restored++;
      else report.deleted++;
      if (draft.value === null && this.keyAspects.includes(draft.aspectName)) report.entitiesDeleted++;
      sample(report.drafts, draft);
    }
    for (const each of kept.filter(({ urn }) => readable.has(urn))) {
      report.kept++;
      sample(report.conflicts, each);
    }
  }
}

function sample<Item extends { readonly pointId: string }>(items: Item[], item: Item): void {
  if (items.length === SAMPLE && item.pointId === '') {
    const point = items.findLastIndex(({ pointId }) => pointId !== '');
    if (point >= 0) items.splice(point, 1);
  }
  if (items.length < SAMPLE) items.push(item);
}
