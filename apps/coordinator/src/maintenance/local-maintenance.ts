import { Injectable } from '@nestjs/common';
import { requireOperation, type Principal } from '#core/access';
import type { Moment, Verdict } from '#core/api';
import { Maintenance, type Purged, type PurgeOrder, type Trimmed } from '#core/catalog';
import { Database, verifyLog } from '#storage/postgres';
import { Exports } from './exports.js';
import { Retention } from './retention.js';

@Injectable()
export class LocalMaintenance extends Maintenance {
  constructor(
    private readonly retention: Retention,
    private readonly exports: Exports,
    private readonly database: Database,
  ) {
    super();
  }

  purge(principal: Principal, { urn, aspect }: PurgeOrder): Promise<Purged> {
    return this.retention.purge(principal, urn, aspect);
  }

  trim(principal: Principal, before: Moment): Promise<Trimmed> {
    return this.retention.trim(principal, before);
  }

  async export(principal: Principal, { current }: { current: boolean }): Promise<AsyncIterable<string>> {
    return current ? this.exports.present(principal) : this.exports.wholeLog(principal);
  }

  async verify(principal: Principal): Promise<Verdict> {
    requireOperation(principal, 'verify');
    return verifyLog(this.database);
  }
}
