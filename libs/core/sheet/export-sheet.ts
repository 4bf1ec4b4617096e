import { LIMITS } from '#base/errors';
import type { SearchHit } from '#core/api';
import type { ExportedSheet, Selection } from '#core/catalog';
import { columnNaming, loadAssets, nameOf, platformNameOf, type Asset } from './assets.js';
import { Baseline } from './baseline.js';
import { csvOf, fitted, HEADINGS, normalized, type Cells, type Heading, type ListField } from './cells.js';
import { itemsOf, labelsOf, type Annotations } from './items.js';
import { sheetTooLarge } from './read-sheet.js';
import { inBatches, searchPages, type Reads } from './reads.js';
import { loadVocabulary, type Vocabulary } from './vocabulary.js';

/** Tells Excel that the file is UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';
const ADVICE = 'narrow the search';

/** It refuses a sheet that would be too large to import. */
export async function exportSheet(reads: Reads, selection: Selection, columns: boolean): Promise<ExportedSheet> {
  const leftOut: Heading[] = columns ? ['type', 'owners'] : ['column'];
  const headings = HEADINGS.filter((heading) => !leftOut.includes(heading));
  const vocabulary = await loadVocabulary(reads);
  let [csv, rows, bytes] = [BYTE_ORDER_MARK + csvOf([headings]), 0, 0];
  for await (const { total, results } of searchPages(reads, { ...selection, merge: true })) {
    if (total > LIMITS.sheetRows) throw sheetTooLarge(ADVICE);
    for (const hits of inBatches(results)) {
      const assets = await loadAssets(
        reads,
        hits.map(({ urn }) => urn),
        columns,
      );
      const batch = hits.flatMap((hit, at) => (assets[at] ? rowsOf(vocabulary, hit, assets[at], columns) : []));
      const text = csvOf(batch.map((cells) => headings.map((heading) => cells[heading] ?? '')));
      [csv, rows, bytes] = [csv + text, rows + batch.length, bytes + Buffer.byteLength(text)];
      if (rows > LIMITS.sheetRows || bytes > LIMITS.sheetBytes) throw sheetTooLarge(ADVICE);
    }
  }
  return { csv, rows };
}

export function descriptionCell({ description }: Annotations): string {
  return fitted(normalized(description?.text ?? ''));
}

function rowsOf(vocabulary: Vocabulary, hit: SearchHit, asset: Asset, columns: boolean): Cells[] {
  const subject = { name: fitted(nameOf(hit)), platform: platformNameOf(hit), type: hit.entityType, urn: hit.urn };
  if (!columns) return [rowOf(vocabulary, subject, asset.statements)];
  const { labelOf } = columnNaming(asset);
  return asset.columns.map((column) => rowOf(vocabulary, { ...subject, column: labelOf(column) }, column));
}

function rowOf(vocabulary: Vocabulary, subject: Cells, annotations: Annotations): Cells {
  const forLists = <Value>(valueOf: (field: ListField) => Value): Record<ListField, Value> => ({
    owners: valueOf('owners'),
    tags: valueOf('tags'),
    terms: valueOf('terms'),
  });
  const items = forLists((field) => itemsOf(annotations, field));
  const lists = forLists((field) => fitted(labelsOf(vocabulary, field, items[field]).join('; ')));
  const cells = { ...subject, description: descriptionCell(annotations), ...lists };
  return {
    ...cells,
    exported: Baseline.textOf(
      cells,
      forLists((field) => items[field].map(({ key }) => key)),
    ),
  };
}
