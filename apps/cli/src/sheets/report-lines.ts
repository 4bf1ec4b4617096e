import { counted } from '#base/plurals';
import type { SheetChange, SheetRemark, SheetReport } from '#core/api';

export type OnConflict = 'keep' | 'overwrite';

const MAX_TEXT_LENGTH = 300;
const OUTCOMES = { keep: "The catalog's stays", overwrite: "The file's replaces it" };

export function reportLines(report: SheetReport, onConflict: OnConflict | undefined): string[] {
  const { counts, changes, conflicts, problems, warnings } = report;
  const rest = (shown: readonly unknown[], count: number, noun: string): string[] =>
    count > shown.length ? [`and ${counted(count - shown.length, `more ${noun}`)}, not shown`] : [];
  return [
    ...changes.flatMap((change, at) => [
      ...(changes[at - 1]?.row === change.row ? [] : [subjectOf(change)]),
      ...changeLines(change),
    ]),
    ...rest(changes, counts.changes, 'change'),
    ...warnings.map((remark) => `warning: ${remarkLine(remark)}`),
    ...rest(warnings, counts.warnings, 'warning'),
    ...conflicts.flatMap((change) => conflictLines(change, onConflict)),
    ...rest(conflicts, counts.conflicts, 'conflict'),
    ...problems.map((remark) => `problem: ${remarkLine(remark)}`),
    ...rest(problems, counts.problems, 'problem'),
  ];
}

export function reportTotals({ counts: { rows, assets, changes, conflicts, problems } }: SheetReport): string {
  const troubles = [conflicts > 0 && counted(conflicts, 'conflict'), problems > 0 && counted(problems, 'problem')];
  const effect = changes === 0 ? 'no change' : `${counted(changes, 'change')} to ${counted(assets, 'asset')}`;
  return [`${counted(rows, 'row')} read`, effect, ...troubles].filter(Boolean).join(', ');
}

function subjectOf({ row, name, column }: SheetChange): string {
  return `row ${row}: ${name}${column === undefined ? '' : `, column ${column}`}`;
}

function changeLines({ field, removed, added }: SheetChange): string[] {
  const line = (mark: string) => (text: string) => `  ${mark} ${field}: ${shortened(text)}`;
  return [...removed.map(line('-')), ...added.map(line('+'))];
}

function conflictLines(change: SheetChange, onConflict: OnConflict | undefined): string[] {
  const [theirs = '(none)', yours = '(none)'] = [change.removed[0], change.added[0]];
  const outcome = onConflict ? `. ${OUTCOMES[onConflict]}` : '';
  return [
    `conflict: ${subjectOf(change)}: the description has changed in the catalog since the export${outcome}`,
    `  catalog: ${shortened(theirs)}`,
    `  file:    ${shortened(yours)}`,
  ];
}

function remarkLine({ row, heading, message }: SheetRemark): string {
  return `row ${row}${heading ? `, column "${heading}"` : ''}: ${message}`;
}

function shortened(text: string): string {
  return text.length > MAX_TEXT_LENGTH ? `${text.slice(0, MAX_TEXT_LENGTH).toWellFormed()}…` : text;
}
