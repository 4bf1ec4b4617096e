import { Readable } from 'node:stream';
import { Controller } from '@nestjs/common';
import type { Verdict } from '#core/api';
import { Maintenance } from '#core/catalog';
import { Serves, withSequence, type Answer, type Call } from './route.js';

const PURGE = 'POST /api/v1/purge';
const TRIM = 'POST /api/v1/trim';
const EXPORT = 'GET /api/v1/export';
const VERIFY = 'POST /api/v1/verify/log';

@Controller()
export class MaintenanceController {
  constructor(private readonly maintenance: Maintenance) {}

  @Serves(PURGE)
  async purge({ principal, body, reply }: Call<typeof PURGE>): Answer<typeof PURGE> {
    return withSequence(reply, await this.maintenance.purge(principal, body));
  }

  @Serves(TRIM)
  async trim({ principal, body, reply }: Call<typeof TRIM>): Answer<typeof TRIM> {
    return withSequence(reply, await this.maintenance.trim(principal, body.before));
  }

  @Serves(EXPORT)
  async export({ principal, input, reply }: Call<typeof EXPORT>): Promise<Readable> {
    const text = await this.maintenance.export(principal, input);
    reply.type(input.current ? 'application/json' : 'application/x-ndjson');
    return Readable.from(text, { highWaterMark: 1 });
  }

  @Serves(VERIFY)
  verify({ principal }: Call<typeof VERIFY>): Promise<Verdict> {
    return this.maintenance.verify(principal);
  }
}
