import { Controller } from '@nestjs/common';
import { LogSync } from '#core/catalog';
import { CATALOG_PATH } from '#core/tables';
import { Shutdown } from '#server/http';
import { Serves, type Answer, type Call } from '../route.js';

const DELTA = 'GET /sync/delta';
const HEAD = 'GET /sync/head';
const MODEL = 'GET /sync/model';

@Controller()
export class SyncController {
  constructor(
    private readonly sync: LogSync,
    private readonly shutdown: Shutdown,
  ) {}

  @Serves(DELTA, CATALOG_PATH)
  delta({ principal, input, reply }: Call<typeof DELTA>): Answer<typeof DELTA> {
    const { after, afterId, wait, ...rest } = input;
    return this.sync.logFor(principal).page({
      ...rest,
      after: { sequence: after, id: afterId },
      waitMs: wait * 1000,
      signal: this.shutdown.signalFor(reply),
    });
  }

  @Serves(HEAD, CATALOG_PATH)
  head({ principal }: Call<typeof HEAD>): Answer<typeof HEAD> {
    return this.sync.logFor(principal).head();
  }

  @Serves(MODEL, CATALOG_PATH)
  model({ principal }: Call<typeof MODEL>): Answer<typeof MODEL> {
    return this.sync.logFor(principal).model();
  }
}
