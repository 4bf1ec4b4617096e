import { didYouMean, quote } from '#base/errors';
import type { SheetChange, SheetRemark } from '#core/api';
import { columnNaming, loadAssets, type Asset } from './assets.js';
import type { Field, Heading } from './cells.js';
import { compareCell, type CellChange } from './compare-cell.js';
import { editedRows, type EditedRow } from './edited-rows.js';
import { assetFinder } from './find-assets.js';
import type { Operation, Subject } from './operations.js';
import type { Sheet } from './read-sheet.js';
import { inBatches, type Reads } from './reads.js';
import { loadVocabulary, type Vocabulary } from './vocabulary.js';

export interface PlannedChange extends SheetChange {
  /** With the version of each one's aspect that was read, or -1 if it was absent. */
  readonly operations: readonly (Operation & { readonly version: number })[];
  readonly isConflict: boolean;
}

export interface Plan {
  readonly changes: readonly PlannedChange[];
  readonly problems: readonly SheetRemark[];
  readonly warnings: readonly SheetRemark[];
}

const MAX_SUGGESTIONS = 100;

/** What importing a sheet would do. It reads only the assets of rows that were edited. */
export async function planImport(reads: Reads, sheet: Sheet): Promise<Plan> {
  const { rows, problems, warnings } = editedRows(sheet);
  const remarks = { problems: [...sheet.problems, ...problems], warnings: [...sheet.warnings, ...warnings] };
  if (rows.length === 0) return { changes: [], ...remarks };

  const planner = new Planner(reads, await loadVocabulary(reads), remarks.problems, remarks.warnings);
  const findAsset = await assetFinder(
    reads,
    rows.map(({ cells }) => cells),
  );
  const byUrn = new Map<string, EditedRow[]>();
  for (const row of rows) {
    const found = findAsset(row.cells);
    if (!found.ok) planner.refuse(row, subjectHeading(row), found.error);
    else if (!byUrn.get(found.value)?.push(row)) byUrn.set(found.value, [row]);
  }
  for (const urns of inBatches([...byUrn.keys()])) {
    const assets = await loadAssets(reads, urns, sheet.headings.includes('column'));
    for (const asset of assets) planner.addAsset(asset, byUrn.get(asset.urn) ?? []);
  }
  return { changes: planner.changes, ...remarks };
}

class Planner {
  readonly changes: PlannedChange[] = [];
  /** Several rows may be about one asset, under one name or several. */
  private readonly byTarget = new Map<string, PlannedChange>();

  constructor(
    private readonly reads: Reads,
    private readonly vocabulary: Vocabulary,
    private readonly problems: SheetRemark[],
    private readonly warnings: SheetRemark[],
  ) {}

  refuse({ number: row }: EditedRow, heading: Heading, message: string): void {
    this.problems.push({ row, heading, message });
  }

  addAsset(asset: Asset, rows: readonly EditedRow[]): void {
    const exists = asset.names.some(({ urn }) => urn === asset.urn);
    const naming = columnNaming(asset);
    for (const row of rows) {
      const { column: name } = row.cells;
      const column = name ? naming.find(name) : undefined;
      if (!exists) this.refuse(row, subjectHeading(row), `${asset.urn} does not exist, or you may not read it`);
      else if (name && !column) {
        const known = this.problems.length < MAX_SUGGESTIONS ? asset.columns.map(naming.labelOf) : [];
        this.refuse(
          row,
          'column',
          `${row.cells.name || asset.urn} has no column ${quote(name)}.${didYouMean(name, known)}`,
        );
      } else for (const field of row.fields) this.addCell({ asset, column }, row, field);
    }
  }

  private addCell(subject: Subject, row: EditedRow, field: Field): void {
    const context = { model: this.reads.model, vocabulary: this.vocabulary };
    const { change, problems = [], warning } = compareCell(context, subject, row, field);
    for (const message of problems) this.refuse(row, field, message);
    if (warning) this.warnings.push({ row: row.number, heading: field, message: warning });
    if (!change) return;

    const planned = plannedChange(subject, row, field, change);
    const target = JSON.stringify([subject.asset.primary, subject.column?.fieldPath, field]);
    const earlier = this.byTarget.get(target);
    if (!earlier) {
      this.byTarget.set(target, planned);
      this.changes.push(planned);
    } else if (JSON.stringify([earlier.removed, earlier.added]) !== JSON.stringify([change.removed, change.added])) {
      this.refuse(
        row,
        field,
        `row ${earlier.row} is about the same ${subject.column ? 'column' : 'asset'}, and says something else`,
      );
    }
  }
}

export function plannedChange(
  { asset }: Subject,
  { number, cells }: EditedRow,
  field: Field,
  change: CellChange,
): PlannedChange {
  return {
    row: number,
    urn: asset.urn,
    name: cells.name || asset.urn,
    column: cells.column || undefined,
    field,
    removed: change.removed,
    added: change.added,
    isConflict: change.isConflict ?? false,
    operations: change.operations.map((operation) => ({
      ...operation,
      version: asset.versions[operation.urn]?.[operation.aspectName] ?? -1,
    })),
  };
}

function subjectHeading({ cells }: EditedRow): Heading {
  return cells.urn || cells.name === undefined ? 'urn' : 'name';
}
