import type { Model } from '#model/registry';
import { normalized, type Field, type ListField } from './cells.js';
import type { EditedRow } from './edited-rows.js';
import { descriptionCell } from './export-sheet.js';
import { itemsNamed, itemsOf, labelsOf } from './items.js';
import { addition, describing, removals, undescribing, type Operation, type Subject } from './operations.js';
import type { Vocabulary } from './vocabulary.js';

export interface CellChange {
  readonly removed: readonly string[];
  readonly added: readonly string[];
  readonly operations: readonly Operation[];
  /** Somebody else has changed the same text since the export. */
  readonly isConflict?: boolean;
}

/** Empty if the catalog already is as the cell says. */
export interface Comparison {
  readonly change?: CellChange;
  readonly problems?: readonly string[];
  readonly warning?: string;
}

/** What an edited cell asks of the catalog as it is now. */
export function compareCell(
  { model, vocabulary }: { readonly model: Model; readonly vocabulary: Vocabulary },
  subject: Subject,
  row: EditedRow,
  field: Field,
): Comparison {
  if (field === 'description') return compareDescription(model, subject, row);
  if (field === 'owners' && subject.column) return { problems: ['a column has no owners of its own'] };
  return compareList(vocabulary, subject, row, field);
}

function compareDescription(model: Model, subject: Subject, { cells, baseline }: EditedRow): Comparison {
  const annotations = subject.column ?? subject.asset.statements;
  const [now, wanted] = [normalized(annotations.description?.text ?? ''), cells.description ?? ''];
  if (wanted === now) return {};
  const change = {
    removed: now ? [now] : [],
    added: wanted ? [wanted] : [],
    isConflict: baseline?.hadCell('description', descriptionCell(annotations)) === false,
  };
  if (wanted) {
    const operations = describing(model, subject, wanted);
    return operations.ok ? { change: { ...change, operations: operations.value } } : { problems: [operations.error] };
  }
  const operations = undescribing(model, subject);
  return operations.length > 0
    ? { change: { ...change, operations } }
    : { warning: "it stays: this text is the source's, which can be written over but not emptied" };
}

/** Only what the author added or took out counts, so an item that others added since stays, and one that they removed stays away. */
function compareList(vocabulary: Vocabulary, subject: Subject, row: EditedRow, field: ListField): Comparison {
  const held = itemsOf(subject.column ?? subject.asset.statements, field);
  const heldKeys = new Set(held.map(({ key }) => key));
  const had = row.baseline?.hadItem(field) ?? ((key) => heldKeys.has(key));
  const named = itemsNamed(vocabulary, field, row.cells[field] ?? '', { held, had });
  const problems = named.flatMap((result) => (result.ok ? [] : result.error));
  if (problems.length > 0) return { problems };

  const wanted = new Map(named.flatMap((result) => (result.ok ? result.value : [])).map((item) => [item.key, item]));
  const added = [...wanted.values()].filter(({ key }) => !had(key) && !heldKeys.has(key));
  const removed = held.filter(({ key }) => had(key) && !wanted.has(key));
  if (added.length + removed.length === 0) return {};
  const operations = [
    ...removed.flatMap((item) => removals(field, item)),
    ...added.map((item) => addition(subject, field, item)),
  ];
  return {
    change: { removed: labelsOf(vocabulary, field, removed), added: labelsOf(vocabulary, field, added), operations },
  };
}
