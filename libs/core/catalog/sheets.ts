import type { Principal } from '#core/access';
import type { Input, Reply, SheetReport } from '#core/api';
import type { Selection } from './search.js';

export type ExportedSheet = Reply<'GET /api/v1/sheet'>;
export type SheetImport = Input<'POST /api/v1/sheet'> & { readonly file: Uint8Array };

/** Descriptions, owners, tags and terms as a CSV file that people edit in a spreadsheet. */
export abstract class Sheets {
  /** A row for each selected asset that the caller may read, or for each of their columns. */
  abstract export(principal: Principal, selection: Selection, columns: boolean): Promise<ExportedSheet>;

  /** Writes as the caller. Only a dry run answers if a row has a problem or an unsettled conflict; an import throws. */
  abstract import(principal: Principal, order: SheetImport): Promise<SheetReport>;
}
