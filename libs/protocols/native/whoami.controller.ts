import { unlessFailure } from '#base/errors';
import { NOBODY, permissionsOf } from '#core/access';
import { Authenticator } from '#server/auth';
import { Open } from '#server/http';
import { Settings } from '#server/settings';
import { controller } from './controller.js';

/** Open, so that a client can learn that it needs a token. It reads only the caller's grants, never the catalog. */
export const WhoamiController = controller(
  { settings: Settings, authenticator: Authenticator },
  {
    async 'GET /api/v1/whoami'({ input, reply }, { settings, authenticator }) {
      const { authorization } = reply.request.headers;
      const caller = await unlessFailure('unauthenticated', authenticator.authenticate(authorization));
      return {
        auth: settings.auth !== undefined,
        actor: caller?.actor,
        limited: caller?.readScope ? true : undefined,
        ...permissionsOf(caller ?? NOBODY, input.urn),
      };
    },
  },
  { facts: Open() },
);
