import { Controller, Get, Headers, Query } from '@nestjs/common';
import { z } from 'zod';
import { ACTIONS, OPERATIONS } from '#core/access';
import { Authenticator } from '#server/auth';
import { Failure } from '#base/errors';
import { Settings } from '#server/settings';
import { parseInput } from '#core/api';
import { Open } from '#server/http';

const whoamiQuery = z.object({ urn: z.string().optional() });

@Controller('api/v1/whoami')
export class WhoamiController {
  constructor(
    private readonly settings: Settings,
    private readonly authenticator: Authenticator,
  ) {}

  /** Open, so that a client can learn that it needs a token. It reads only the caller's grants, never the catalog. */
  @Get()
  @Open()
  async whoami(@Headers('authorization') header: string | undefined, @Query() query: unknown): Promise<object> {
    const { urn } = parseInput(whoamiQuery, query);
    const principal = await this.authenticator.authenticate(header).catch((error: unknown) => {
      if (error instanceof Failure && error.code === 'unauthenticated') return undefined;
      throw error;
    });
    return {
      auth: this.settings.auth !== undefined,
      actor: principal?.actor,
      operations: OPERATIONS.filter((operation) => principal?.canRun(operation)),
      actions: ACTIONS.filter((action) => urn !== undefined && principal?.can(action, urn)),
    };
  }
}
