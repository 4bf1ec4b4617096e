import { Injectable } from '@nestjs/common';
import { Failure } from '#base/errors';
import { isJsonObject } from '#base/json';
import { refuseEarly, requireConfigWrite, requireOperation, type Principal } from '#core/access';
import { TableWrites, type DeltaWriter, type TableWriter } from '#core/catalog';
import type { Proposal } from '#core/events';
import { deleteTable, editTable, putTable, readDelta, requirePossibleId, tableUrn, type TableId } from '#core/tables';
import { Writer } from './writer.js';

@Injectable()
export class LocalTableWrites extends TableWrites {
  constructor(private readonly writer: Writer) {
    super();
  }

  table(principal: Principal, id: TableId): TableWriter {
    refuseEarly(principal, 'WRITE', tableUrn(id));
    const commit = (proposal: Proposal): Promise<number> => {
      requirePossibleId(id);
      return this.commit(principal, proposal);
    };
    return {
      put: (spec, condition) => commit(putTable(id, spec, condition)),
      edit: (request, ifVersion) => commit(editTable(id, request, ifVersion)),
      delete: () => commit(deleteTable(id)),
    };
  }

  deltas(principal: Principal): DeltaWriter {
    requireConfigWrite(principal);
    return {
      apply: (delta) => {
        if (isJsonObject(delta) && Array.isArray(delta.changes)) {
          requireOperation(principal, 'push');
          throw new Failure('misdirected', 'this server holds the log; push sequenced changes to a broker');
        }
        return this.commit(
          principal,
          readDelta(delta, (id) => refuseEarly(principal, 'WRITE', tableUrn(id))),
        );
      },
    };
  }

  private async commit(principal: Principal, proposal: Proposal): Promise<number> {
    const { outcomes } = await this.writer.submit({ proposals: [proposal], principal, atomic: true });
    const [outcome] = outcomes;
    if (outcome?.status !== 'rejected') return outcome?.status === 'applied' ? (outcome.version ?? 0) : 0;
    const { code, message } = outcome.rejection;
    throw new Failure(code === 'aborted' ? 'invalid' : code, message);
  }
}
