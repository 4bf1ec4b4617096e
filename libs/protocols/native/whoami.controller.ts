import { unlessFailure } from '#base/errors';
import { NOBODY, operationsOf } from '#core/access';
import { Permissions } from '#core/catalog';
import { Authenticator } from '#server/auth';
import { credentialOf, Open } from '#server/http';
import { Settings } from '#server/settings';
import { controller } from './controller.js';

/** Open, so that a client can learn that it needs a token. It reads the catalog only for a caller whose grants depend on it. */
export const WhoamiController = controller(
  { settings: Settings, authenticator: Authenticator, permissions: Permissions },
  {
    async 'GET /api/v1/whoami'({ input, reply }, { settings, authenticator, permissions }) {
      const credential = credentialOf(settings, reply.request, reply);
      const caller = await unlessFailure('unauthenticated', authenticator.authenticate(credential));
      const signOn = authenticator.issuer()?.settings.signOn;
      return {
        auth: settings.auth !== undefined,
        actor: caller?.actor,
        limited: caller?.readScope ? true : undefined,
        signOn: signOn && { url: `${settings.publicUrl ?? ''}/auth/sign-in`, label: signOn.label },
        session: caller && credential !== reply.request.headers.authorization ? true : undefined,
        operations: operationsOf(caller ?? NOBODY),
        actions: caller && input.urn !== undefined ? await permissions.actionsOn(caller, input.urn) : [],
      };
    },
  },
  { facts: Open() },
);
