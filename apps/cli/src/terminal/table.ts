import { printable } from './print.js';

/** One long cell does not push a whole column aside. */
const MAX_COLUMN_WIDTH = 100;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Emoji_Presentation}]/gu;

/** Rows as lines with their columns aligned. */
export function table(rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    for (const [at, cell] of row.entries())
      widths[at] = Math.max(widths[at] ?? 0, Math.min(widthOf(cell), MAX_COLUMN_WIDTH));
  }
  const pad = (cell: string, at: number): string => cell + ' '.repeat(Math.max((widths[at] ?? 0) - widthOf(cell), 0));
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}

function widthOf(text: string): number {
  return [...text.replace(/\p{Mn}/gu, '').replace(WIDE, '  ')].length;
}
