import { isMap, isScalar, isSeq, LineCounter, parseDocument, type Node } from 'yaml';
import { didYouMean, Failure, quote } from '#base/errors';
import { hintFor, readTextFile } from '#base/text-file';
import { systemCause } from '../ingest/sources.js';
import { nameIn } from '../lineage/labels.js';
import { BREAK_KINDS, type Break } from './breaks.js';

const KEYS = ['asset', 'column', 'kind', 'reason'];
const EVERY_COLUMN = '*';
const SHAPE = 'expected a list of entries such as "- { asset: shop.marts.orders, column: email }"';

/** One accepted break. */
export interface Allowance {
  /** The file and the line. */
  readonly place: string;
  /** A URN, or the name in one. */
  readonly asset: string;
  /** Without it, the entry accepts the asset's removal. */
  readonly column?: string;
  readonly kind?: Break['kind'];
  readonly reason?: string;
}

export function allows(entry: Allowance, { names, column, kind }: Break): boolean {
  const isSame = (a?: string, b?: string): boolean => a?.trim().toLowerCase() === b?.trim().toLowerCase();
  return (
    names.some((urn) => urn === entry.asset || isSame(nameIn(urn), entry.asset)) &&
    (isSame(entry.column, column) || (entry.column === EVERY_COLUMN && column !== undefined)) &&
    (entry.kind ?? kind) === kind
  );
}

export function readAllowFile(path: string): Allowance[] {
  try {
    return parseAllowances(readTextFile(path), path);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure('invalid', `${path}: ${systemCause(error)}`);
  }
}

export function parseAllowances(text: string, path: string): Allowance[] {
  const lineCounter = new LineCounter();
  // Every value is text, so that a column may be called `2024` or `null`.
  const document = parseDocument(text, { schema: 'failsafe', lineCounter, prettyErrors: false, logLevel: 'error' });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const placeOf = (node: unknown): string => `${path}:${lineAt((node as Node | null)?.range?.[0])}`;
  const fault = (node: unknown, message: string): Failure => new Failure('invalid', `${placeOf(node)}: ${message}`);

  const { contents, errors } = document;
  if (errors[0]) {
    const line = lineAt(errors[0].pos[0]);
    const hint =
      hintFor(text.split('\n')[line - 1]) || (/alias/i.test(errors[0].message) ? ' (write * in quotes)' : '');
    throw new Failure('invalid', `${path}:${line}: ${errors[0].message}${hint}`);
  }
  if (contents === null || (isScalar(contents) && contents.value === '')) return [];
  if (!isSeq(contents)) throw fault(contents, SHAPE);

  return contents.items.map((item) => {
    if (!isMap(item)) throw fault(item, SHAPE);
    const fields = new Map<string, string>();
    for (const { key, value } of item.items) {
      const name = String(key).trim().toLowerCase();
      if (!KEYS.includes(name))
        throw fault(
          key,
          `unknown key ${quote(String(key))}.${didYouMean(name, KEYS) || ` It takes ${KEYS.join(', ')}.`}`,
        );
      const written = isScalar(value) ? String(value.value).trim() : '';
      if (written === '' && name !== 'reason') throw fault(key, `${name} needs one text as its value`);
      fields.set(name, written);
    }
    const [asset, column, named, reason] = KEYS.map((name) => fields.get(name));
    if (asset === undefined) throw fault(item, 'the entry names no asset');
    const kind = BREAK_KINDS.find((each) => each.toLowerCase() === named?.toLowerCase());
    if (named !== undefined && !kind) throw fault(item, `kind: ${quote(named)} is none of ${BREAK_KINDS.join(', ')}`);
    return { place: placeOf(item), asset, column, kind, reason: reason || undefined };
  });
}
