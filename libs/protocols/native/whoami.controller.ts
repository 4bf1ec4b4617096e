import { Controller } from '@nestjs/common';
import { unlessFailure } from '#base/errors';
import { NOBODY, permissionsOf } from '#core/access';
import { Authenticator } from '#server/auth';
import { Open } from '#server/http';
import { Settings } from '#server/settings';
import { Serves, type Answer, type Call } from './route.js';

const WHOAMI = 'GET /api/v1/whoami';

@Controller()
export class WhoamiController {
  constructor(
    private readonly settings: Settings,
    private readonly authenticator: Authenticator,
  ) {}

  /** Open, so that a client can learn that it needs a token. It reads only the caller's grants, never the catalog. */
  @Serves(WHOAMI)
  @Open()
  async whoami({ input, reply }: Call<typeof WHOAMI>): Answer<typeof WHOAMI> {
    const { authorization } = reply.request.headers;
    const principal = await unlessFailure('unauthenticated', this.authenticator.authenticate(authorization));
    const auth = this.settings.auth !== undefined;
    return { auth, actor: principal?.actor, ...permissionsOf(principal ?? NOBODY, input.urn) };
  }
}
