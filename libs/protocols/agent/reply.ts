/** What a tool answers. Only `lines` and `heading` may hold the catalog's free text, since only they are marked as data. */
export interface Reply {
  readonly summary: string;
  /** Data that every page starts with. */
  readonly heading?: readonly string[];
  readonly lines?: readonly string[];
  /** The first of `lines` to show. A tool that gives it takes an `offset`. */
  readonly offset?: number;
  /** What was left out or cannot be known, and what to call next. */
  readonly notes?: readonly string[];
}

/** About 4,000 tokens. */
export const MAX_REPLY_LENGTH = 12_000;
export const DATA_TAG = 'catalog-data';

const MAX_LINE_LENGTH = 3000;
/** Room for the tags, and for the note that says how to go on. */
const FRAME_LENGTH = 200;
/** Controls, line breaks, and characters that a model reads but a person does not see. Joiners spell words, and stay. */
const UNSEEN = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const FORGED_TAG = new RegExp(String.raw`<(?=[\s/]*${DATA_TAG})`, 'gi');

/** Within `MAX_REPLY_LENGTH`. No text can end the data, or start a line of its own. */
export function render({ summary, heading = [], lines = [], offset, notes = [] }: Reply): string {
  const [before, after, data] = [inert(summary), notes.map(inert), heading.map(inert)];
  let room = MAX_REPLY_LENGTH - FRAME_LENGTH - [before, ...after, ...data].join('\n').length;
  let next = offset ?? 0;
  for (const line of lines.slice(next)) {
    const text = inert(line);
    room -= text.length + 1;
    if (room < 0) break;
    data.push(text);
    next++;
  }
  const rest = `${lines.length - next} more lines`;
  if (next < lines.length)
    after.unshift(offset === undefined ? `${rest} do not fit.` : `${rest}: call again with offset=${next}.`);
  if (offset && offset >= lines.length)
    after.unshift(`There are only ${lines.length} lines, so this offset is past the end.`);
  return [before, ...(data.length > 0 ? [`<${DATA_TAG}>`, ...data, `</${DATA_TAG}>`] : []), ...after].join('\n');
}

function inert(text: string): string {
  const line = text
    .slice(0, 2 * MAX_LINE_LENGTH)
    .replace(/\r?\n/g, '\\n')
    .replace(UNSEEN, ' ')
    .replace(FORGED_TAG, '&lt;');
  return cut(line, MAX_LINE_LENGTH);
}

export function cut(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}… [cut]` : text;
}

/** One line of several facts. Those that are empty are left out. */
export function row(...facts: (string | false | undefined)[]): string {
  return facts.filter(Boolean).join(' | ');
}

/** `label: a, b`, or nothing for an empty list. */
export function listed(label: string, items: readonly string[]): string {
  return items.length > 0 ? `${label}: ${[...new Set(items)].join(', ')}` : '';
}

export function timeOf(time: number): string {
  const date = new Date(Number(time));
  return Number.isNaN(date.getTime()) ? String(time) : date.toISOString().replace(/\.\d+Z$/, 'Z');
}
