import { unlessFailure } from '#base/errors';
import { NOBODY, permissionsOf } from '#core/access';
import { Authenticator } from '#server/auth';
import { credentialOf, Open } from '#server/http';
import { Settings } from '#server/settings';
import { controller } from './controller.js';

/** Open, so that a client can learn that it needs a token. It reads only the caller's grants, never the catalog. */
export const WhoamiController = controller(
  { settings: Settings, authenticator: Authenticator },
  {
    async 'GET /api/v1/whoami'({ input, reply }, { settings, authenticator }) {
      const credential = credentialOf(settings, reply.request, reply);
      const caller = await unlessFailure('unauthenticated', authenticator.authenticate(credential));
      const signOn = authenticator.issuer()?.settings.signOn;
      return {
        auth: settings.auth !== undefined,
        actor: caller?.actor,
        limited: caller?.readScope ? true : undefined,
        signOn: signOn && { url: `${settings.publicUrl ?? ''}/auth/sign-in`, label: signOn.label },
        session: caller && credential !== reply.request.headers.authorization ? true : undefined,
        ...permissionsOf(caller ?? NOBODY, input.urn),
      };
    },
  },
  { facts: Open() },
);
