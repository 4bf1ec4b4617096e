import { createHash } from 'node:crypto';
import { Failure } from '#base/errors';
import type { SheetChange, SheetRemark, SheetReport } from '#core/api';
import type { SheetImport } from '#core/catalog';
import { planImport, type PlannedChange } from './plan.js';
import { readSheet } from './read-sheet.js';
import type { Reads } from './reads.js';
import { describeRemark, refusalsOf, writeChanges, type Writes } from './write-changes.js';

const MAX_LISTED = 1000;
const MAX_IN_MESSAGE = 5;

export async function importSheet(reads: Reads, writes: Writes, order: SheetImport): Promise<SheetReport> {
  const sheet = await readSheet(order.file);
  const plan = await planImport(reads, sheet);
  const conflicts = plan.changes.filter(({ isConflict }) => isConflict);
  const changes = plan.changes.filter(({ isConflict }) => !isConflict || order.conflicts === 'overwrite');
  const problems = [...plan.problems, ...(await refusalsOf(writes, changes))];
  const report: SheetReport = {
    plan: digestOf(changes),
    counts: {
      rows: sheet.rows.length + sheet.problems.length,
      assets: new Set(changes.map(({ urn }) => urn)).size,
      changes: changes.length,
      conflicts: conflicts.length,
      problems: problems.length,
      warnings: plan.warnings.length,
    },
    changes: firstOf(changes).map(shown),
    conflicts: firstOf(conflicts).map(shown),
    problems: firstOf(problems),
    warnings: firstOf(plan.warnings),
  };
  if (order.dryRun) return report;

  if (order.previewed !== undefined && order.previewed !== report.plan)
    throw new Failure('conflict', 'nothing was imported: the catalog has changed since the preview. Preview it again');
  if (problems.length > 0) throw new Failure('invalid', nothingImported(report.problems, problems.length));
  if (conflicts.length > 0 && order.conflicts === 'refuse') {
    const message = 'somebody has changed it since the export; pass conflicts=keep or conflicts=overwrite';
    const remarks = report.conflicts.map(({ row, field }) => ({ row, heading: field, message }));
    throw new Failure('conflict', nothingImported(remarks, conflicts.length));
  }
  return { ...report, runId: await writeChanges(writes, changes) };
}

function firstOf<Item extends { readonly row: number }>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => a.row - b.row).slice(0, MAX_LISTED);
}

function shown({ operations, isConflict, ...change }: PlannedChange): SheetChange {
  return change;
}

function digestOf(changes: readonly PlannedChange[]): string {
  return changes
    .reduce((digest, change) => digest.update(JSON.stringify(shown(change))), createHash('sha256'))
    .digest('base64url');
}

function nothingImported(remarks: readonly SheetRemark[], count: number): string {
  const rest = count > MAX_IN_MESSAGE ? [`and ${count - MAX_IN_MESSAGE} more`] : [];
  return `nothing was imported: ${[...remarks.slice(0, MAX_IN_MESSAGE).map(describeRemark), ...rest].join('; ')}`;
}
