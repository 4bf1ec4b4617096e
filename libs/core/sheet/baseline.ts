import { hash } from 'node:crypto';
import { FIELDS, normalized, type Cells, type Field, type ListField } from './cells.js';

const VERSION = 'v1';
const DIGEST_LENGTH = 7;
const DIGESTS = new RegExp(`.{${DIGEST_LENGTH}}`, 'g');
const FORM = new RegExp(`^${VERSION}\\.[\\w-]{${DIGEST_LENGTH}}(\\.([\\w-]{${DIGEST_LENGTH}})*){${FIELDS.length}}$`);

/** Identifies the items of each list, whatever they are called. */
export type ItemKeys = Readonly<Record<ListField, readonly string[]>>;

/**
 * What a row held when it was exported, as digests in its `exported` cell. With it an import tells what its author changed from
 * what others have changed since. It travels with the row, so it outlasts sorting, deleted rows and a trim of the log.
 */
export class Baseline {
  private constructor(private readonly parts: readonly string[]) {}

  /** The digest of the row's subject, and then for each field that of its cell and those of its items. */
  static textOf(cells: Cells, items: ItemKeys): string {
    const fields = FIELDS.map((field) =>
      [normalized(cells[field] ?? ''), ...(field === 'description' ? [] : items[field])].map(digestOf).join(''),
    );
    return [VERSION, subjectOf(cells), ...fields].join('.');
  }

  static parse(text: string): Baseline | undefined {
    return FORM.test(text) ? new Baseline(text.split('.').slice(1)) : undefined;
  }

  isOf(cells: Cells): boolean {
    return this.parts[0] === subjectOf(cells);
  }

  hadCell(field: Field, text: string): boolean {
    return this.partOf(field).slice(0, DIGEST_LENGTH) === digestOf(text);
  }

  hadItem(field: ListField): (key: string) => boolean {
    const digests = new Set(this.partOf(field).slice(DIGEST_LENGTH).match(DIGESTS));
    return (key) => digests.has(digestOf(key));
  }

  private partOf(field: Field): string {
    return this.parts[1 + FIELDS.indexOf(field)] ?? '';
  }
}

function subjectOf({ urn = '', column = '' }: Cells): string {
  return digestOf([urn, column].map(normalized).join('\n'));
}

function digestOf(text: string): string {
  return text === '' ? '' : hash('sha256', text, 'base64url').slice(0, DIGEST_LENGTH);
}
