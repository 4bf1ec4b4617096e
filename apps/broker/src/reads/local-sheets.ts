import { Injectable } from '@nestjs/common';
import type { Principal } from '#core/access';
import type { SheetReport } from '#core/api';
import {
  Catalog,
  DryRun,
  LiveModel,
  ProposalSink,
  Search,
  Sheets,
  type ExportedSheet,
  type Selection,
  type SheetImport,
} from '#core/catalog';
import { exportSheet, importSheet, type Reads } from '#core/sheet';

/** Every read and write goes through a port that checks permission. */
@Injectable()
export class LocalSheets extends Sheets {
  constructor(
    private readonly catalog: Catalog,
    private readonly search: Search,
    private readonly liveModel: LiveModel,
    private readonly sink: ProposalSink,
    private readonly dryRun: DryRun,
  ) {
    super();
  }

  export(principal: Principal, selection: Selection, columns: boolean): Promise<ExportedSheet> {
    return exportSheet(this.readsOf(principal), selection, columns);
  }

  import(principal: Principal, order: SheetImport): Promise<SheetReport> {
    return importSheet(this.readsOf(principal), { principal, sink: this.sink, dryRun: this.dryRun }, order);
  }

  private readsOf(principal: Principal): Reads {
    return { principal, catalog: this.catalog, search: this.search, model: this.liveModel.current.model };
  }
}
