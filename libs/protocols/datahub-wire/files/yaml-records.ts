import { isAlias, isNode, isSeq, parseDocument, visit, type Document, type Node } from 'yaml';
import { messageOf } from '#base/errors';
import type { Json } from '#base/json';
import { BrokenFile, countNewlines, hintFor } from '#base/text-file';
import { MAX_RECORD_LENGTH, tooLong, type FileRecord } from './file-record.js';

/** Lines that parse on their own: one document, or one item of a document that is a list. */
interface Piece {
  readonly line: number;
  text: string;
}

const DOCUMENT_MARK = /^(?:---|\.\.\.)(?=\s|$)/;
const NO_CONTENT = /^\s*(?:#|$)|^%/;
const LIST_ITEM = /^ *-(?=\s|$)/;

/** The records of YAML documents, each a record or a list of them. A list is parsed item by item, so it may be any size. */
export async function* yamlRecords(chunks: AsyncIterable<string>): AsyncGenerator<FileRecord> {
  const anchors = new Map<string, Node>();
  for await (const piece of piecesOf(linesOf(chunks))) yield* recordsIn(piece, anchors);
}

async function* linesOf(chunks: AsyncIterable<string>): AsyncGenerator<Piece> {
  let rest = '';
  let line = 1;
  for await (const chunk of chunks) {
    const [first = '', ...others] = chunk.split('\n');
    rest += first;
    for (const next of others) {
      yield { line: line++, text: `${rest}\n` };
      rest = next;
    }
    if (rest.length > MAX_RECORD_LENGTH) throw tooLong(line);
  }
  yield { line, text: rest };
}

async function* piecesOf(lines: AsyncIterable<Piece>): AsyncGenerator<Piece> {
  let piece: Piece | undefined;
  let itemMark: string | undefined;
  for await (const { line, text: whole } of lines) {
    const text = whole.replace(DOCUMENT_MARK, '');
    const mark = LIST_ITEM.exec(text)?.[0];
    if (piece && (text !== whole || (mark !== undefined && mark === itemMark))) {
      yield piece;
      piece = undefined;
    }
    if (piece) piece.text += text;
    else if (!NO_CONTENT.test(text)) [piece, itemMark] = [{ line, text }, mark];
    if (piece && piece.text.length > MAX_RECORD_LENGTH) throw tooLong(piece.line);
  }
  if (piece) yield piece;
}

function recordsIn({ line, text }: Piece, anchors: Map<string, Node>): FileRecord[] {
  const lineAt = (offset = 0): number => line + countNewlines(text.slice(0, offset));
  const document = parseDocument(text, { intAsBigInt: true, merge: true, prettyErrors: false, logLevel: 'error' });
  const [fault] = document.errors;
  if (fault) {
    const faultLine = lineAt(fault.pos[0]);
    throw new BrokenFile(`not valid YAML: ${fault.message}${hintFor(text.split('\n')[faultLine - line])}`, faultLine);
  }
  try {
    const { contents } = document;
    const lines = isSeq(contents) ? contents.items.map((item) => lineAt(isNode(item) ? item.range?.[0] : 0)) : [];
    shareAnchors(document, anchors);
    const value = document.toJS({ reviver: asJson }) as Json;
    return (Array.isArray(value) ? value : [value]).map((item, at) => ({ line: lines[at] ?? line, value: item }));
  } catch (error) {
    throw new BrokenFile(`not valid YAML: ${messageOf(error)}`, line);
  }
}

/** An alias may name an anchor of an earlier item, which was parsed apart: that node takes its place. */
function shareAnchors(document: Document, anchors: Map<string, Node>): void {
  const own = new Set<string>();
  visit(document, {
    Node(_key, node) {
      if (isAlias(node)) return own.has(node.source) ? undefined : anchors.get(node.source);
      if (node.anchor) {
        own.add(node.anchor);
        anchors.set(node.anchor, node);
      }
      return undefined;
    },
  });
}

function asJson(_key: unknown, value: unknown): unknown {
  if (typeof value === 'number' && !Number.isFinite(value)) throw new Error(`JSON has no number ${value}`);
  return typeof value === 'bigint' && Number.isSafeInteger(Number(value)) ? Number(value) : value;
}
