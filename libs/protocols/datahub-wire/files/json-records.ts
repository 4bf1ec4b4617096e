import { parse as parseWithPosition } from 'lossless-json';
import { messageOf, quote } from '#base/errors';
import { parseJson } from '#base/json';
import { BrokenFile, countNewlines, hintFor } from '#base/text-file';
import { MAX_RECORD_LENGTH, tooLong, type FileRecord } from './file-record.js';

/** Where the text between records stands: outside any array, or in one after `[`, a record or a comma. */
type Between = 'outside' | 'opened' | 'record' | 'comma';

const NEXT: Readonly<Record<Between, { readonly expected: string; readonly on: Readonly<Record<string, Between>> }>> = {
  outside: { expected: '"{" or "["', on: { '{': 'outside', '[': 'opened' } },
  opened: { expected: 'a record, which starts with "{"', on: { '{': 'record', ']': 'outside' } },
  record: { expected: '"," or "]" after a record', on: { ',': 'comma', ']': 'outside' } },
  comma: { expected: 'another record after ","', on: { '{': 'record' } },
};

/** The records of JSON arrays, bare objects and JSON Lines, in any mix. Only one record is held at a time. */
export async function* jsonRecords(chunks: AsyncIterable<string>): AsyncGenerator<FileRecord> {
  let between: Between = 'outside';
  let line = 1;
  let open: OpenRecord | undefined;
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length;) {
      if (open) {
        at = open.take(chunk, at);
        if (!open.closed) continue;
        const text = open.text();
        yield parseRecord(text, line);
        line += countNewlines(text);
        open = undefined;
        continue;
      }
      const character = chunk.charAt(at);
      if (character === '\n') line++;
      else if (!' \t\ufeff'.includes(character)) between = advance(between, character, line);
      if (character === '{') open = new OpenRecord(line);
      else at++;
    }
  }
  if (open) yield parseRecord(open.text(), line);
  if (between !== 'outside') throw new BrokenFile('the file ends before its array is closed with "]"', line);
}

function advance(between: Between, character: string, line: number): Between {
  const { expected, on } = NEXT[between];
  const next = on[character];
  if (!next)
    throw new BrokenFile(`not valid JSON: expected ${expected}, got ${quote(character)}${hintFor(character)}`, line);
  return next;
}

/** Finds the end of one object across chunks. Whether what lies between is valid is the parser's question. */
class OpenRecord {
  closed = false;
  private readonly parts: string[] = [];
  private length = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;

  constructor(private readonly line: number) {}

  /** Gives the place in the chunk after what it took. */
  take(chunk: string, from: number): number {
    let at = from;
    while (at < chunk.length && !this.closed) this.step(chunk.charAt(at++));
    this.parts.push(chunk.slice(from, at));
    this.length += at - from;
    if (this.length > MAX_RECORD_LENGTH) throw tooLong(this.line);
    return at;
  }

  text(): string {
    return this.parts.join('');
  }

  private step(character: string): void {
    if (this.escaped) this.escaped = false;
    else if (character === '"') this.inString = !this.inString;
    else if (!this.inString) {
      if (character === '{') this.depth++;
      else if (character === '}') this.closed = --this.depth === 0;
    } else if (character === '\\') this.escaped = true;
    // No string spans lines, so the record is broken: reading on would only take the rest of the file for its text.
    else if (character === '\n') this.closed = true;
  }
}

function parseRecord(text: string, line: number): FileRecord {
  try {
    return { line, value: parseJson(text) };
  } catch {
    throw locateFault(text.trimEnd(), line);
  }
}

/** The platform's parser is the fast one, but it does not always say where. */
function locateFault(text: string, line: number): BrokenFile {
  const [, cause, position] = /^(.*) at position (\d+)$/s.exec(faultOf(text)) ?? [];
  if (cause === undefined) return new BrokenFile('the record that starts here is not valid JSON', line);
  const before = text.slice(0, Number(position));
  const faultLine = line + countNewlines(before);
  const column = before.length - before.lastIndexOf('\n');
  if (faultLine > line && text.startsWith('\n{', before.length - 1)) {
    return new BrokenFile('not valid JSON: the record that starts here is not closed with "}"', line);
  }
  return new BrokenFile(`not valid JSON: ${cause}`, faultLine, faultLine > line ? column : undefined);
}

function faultOf(text: string): string {
  try {
    parseWithPosition(text, undefined, { onDuplicateKey: () => undefined });
    return '';
  } catch (error) {
    return messageOf(error);
  }
}
