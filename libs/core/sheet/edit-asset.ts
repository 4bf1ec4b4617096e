import { didYouMean, Failure, quote, type Result } from '#base/errors';
import type { PlainProposal } from '#core/events';
import { columnNaming, loadAssets } from './assets.js';
import { LIST_FIELDS, normalized, type Field, type ListField } from './cells.js';
import { compareCell, type CellChange } from './compare-cell.js';
import { itemsNamed, itemsOf, labelsOf, type Item } from './items.js';
import { addition, removals, type Subject } from './operations.js';
import { plannedChange, type PlannedChange } from './plan.js';
import type { Reads } from './reads.js';
import { loadVocabulary, type Vocabulary } from './vocabulary.js';
import { patchesOf } from './write-changes.js';

/** Owners, tags and terms, by name or URN, as a sheet's cells have them. */
export type NamedItems = Partial<Record<ListField, readonly string[]>>;

/** What to change of an asset, or of one of its columns. */
export interface AssetEdit {
  readonly column?: string;
  /** Empty takes away what a person wrote. */
  readonly description?: string;
  readonly add?: NamedItems;
  readonly remove?: NamedItems;
}

/**
 * The patches that make the edits, by the rules of a sheet's import, and what they change. What is already so is left out. Throws an
 * `invalid` failure for the first edit that cannot be made.
 */
export async function planEdits(
  reads: Reads,
  urn: string,
  edits: readonly AssetEdit[],
): Promise<{ changes: PlannedChange[]; proposals: PlainProposal[] }> {
  const [asset] = await loadAssets(reads, [urn], true);
  if (!asset?.names.some((name) => name.urn === urn)) throw new Failure('notFound', `${urn} does not exist`);
  const [vocabulary, naming] = [await loadVocabulary(reads), columnNaming(asset)];

  const changes = edits.flatMap((edit, number) => {
    const column = edit.column === undefined ? undefined : naming.find(edit.column);
    if (edit.column !== undefined && !column) {
      const hint = didYouMean(edit.column, asset.columns.map(naming.labelOf));
      throw new Failure('invalid', `${urn} has no column ${quote(edit.column)}.${hint}`);
    }
    const subject = { asset, column };
    const row = { number, cells: { column: edit.column, description: normalized(edit.description ?? '') }, fields: [] };
    const planned = (field: Field, change?: CellChange): PlannedChange[] =>
      change?.operations.length ? [plannedChange(subject, row, field, change)] : [];
    const { change, problems, warning } =
      edit.description === undefined ? {} : compareCell({ ...reads, vocabulary }, subject, row, 'description');
    const refusal = problems?.[0] ?? warning;
    if (refusal !== undefined) throw new Failure('invalid', `description: ${refusal}`);
    return [
      ...planned('description', change),
      ...LIST_FIELDS.flatMap((field) => planned(field, listChange(vocabulary, subject, field, edit))),
    ];
  });
  const proposals = [...patchesOf(changes)].map(
    ({ changes, ...patch }) => ({ ...patch, changeType: 'PATCH' }) as const,
  );
  return { changes, proposals };
}

function listChange(vocabulary: Vocabulary, subject: Subject, field: ListField, edit: AssetEdit): CellChange {
  const held = itemsOf(subject.column ?? subject.asset.statements, field);
  const itemsIn = (given: NamedItems = {}): Item[] =>
    (given[field] ?? [])
      .flatMap((name) => itemsNamed(vocabulary, field, name.replaceAll(';', '%3B'), { held, had: () => false }))
      .flatMap((result) => valueOf(field, result));
  const [wanted, unwanted] = [itemsIn(edit.add), itemsIn(edit.remove)];
  const isAmong = (items: readonly Item[], { key }: Item): boolean => items.some((item) => item.key === key);
  if (wanted.some((item) => isAmong(unwanted, item)))
    throw new Failure('invalid', `${field}: the same one is to be both added and removed`);
  const added = wanted.filter((item) => !isAmong(held, item));
  const removed = held.filter((item) => isAmong(unwanted, item));
  return {
    removed: labelsOf(vocabulary, field, removed),
    added: labelsOf(vocabulary, field, added),
    operations: [
      ...removed.flatMap((item) => removals(field, item)),
      ...added.map((item) => addition(subject, field, item)),
    ],
  };
}

function valueOf(field: ListField, result: Result<Item[]>): Item[] {
  if (!result.ok) throw new Failure('invalid', `${field}: ${result.error}`);
  return result.value;
}
