import { Body, Controller, HttpCode, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { Failure, LIMITS } from '#base/errors';
import type { Principal } from '#core/access';
import { parseInput, queryFlag } from '#core/api';
import { Catalog, WriteTraces, type TracedRejection } from '#core/catalog';
import { Caller } from '#server/http';
import { rejectionsOfTrace } from '#protocols/datahub-wire';
import { aspectNamed } from '../path-names.js';

interface StorageStatus {
  readonly writeStatus: 'ACTIVE_STATE' | 'ERROR';
  readonly writeMessage?: string;
}

interface TraceStatus {
  readonly success: boolean;
  readonly primaryStorage: StorageStatus;
  readonly searchStorage: StorageStatus;
}

const traceQuery = z.object({ onlyIncludeErrors: queryFlag.default(true) });
const traceRequest = z.record(z.string(), z.array(z.string()));

/** Never pending: a write is committed before its reply, and a search waits for the writes before it. */
const ACCEPTED: TraceStatus = {
  success: true,
  primaryStorage: { writeStatus: 'ACTIVE_STATE' },
  searchStorage: { writeStatus: 'ACTIVE_STATE' },
};

@Controller('openapi')
export class TraceController {
  constructor(
    private readonly traces: WriteTraces,
    private readonly catalog: Catalog,
  ) {}

  /** The client needs each URN and aspect back as it spelled them, and no other. An empty list asks for the rejected. */
  @Post('v1/trace/write/:trace')
  @HttpCode(200)
  async trace(
    @Caller() principal: Principal,
    @Param('trace') trace: string,
    @Query() query: unknown,
    @Body() body: unknown,
  ): Promise<Record<string, Record<string, TraceStatus>>> {
    const { onlyIncludeErrors } = parseInput(traceQuery, query);
    const asked = parseInput(traceRequest, body);
    if (Object.values(asked).reduce((sum, names) => sum + (names.length || 1), 0) > LIMITS.proposalsPerRequest)
      throw new Failure('tooLarge', `the aspects are over the limit of ${LIMITS.proposalsPerRequest} a request`);

    const found = await this.traces.rejections(principal, rejectionsOfTrace(trace), Object.keys(asked));
    const entities = [...found].map(([urn, rejections]) => {
      const { entity } = this.catalog.locate(urn);
      const statuses = (asked[urn]?.length ? asked[urn] : [...rejections.keys()])
        .map((name) => [name, statusOf(rejections.get(aspectNamed(entity, name).name))] as const)
        .filter(([, { success }]) => !(success && onlyIncludeErrors));
      return { urn, statuses };
    });
    return Object.fromEntries(
      entities
        .filter(({ statuses }) => statuses.length > 0 || !onlyIncludeErrors)
        .map(({ urn, statuses }) => [urn, Object.fromEntries(statuses)]),
    );
  }
}

function statusOf(rejection: TracedRejection | undefined): TraceStatus {
  if (!rejection) return ACCEPTED;
  return {
    success: false,
    primaryStorage: { writeStatus: 'ERROR', writeMessage: `${rejection.code}: ${rejection.reason}` },
    searchStorage: { writeStatus: 'ERROR', writeMessage: 'nothing was written' },
  };
}
