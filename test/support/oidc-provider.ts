import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { exportJWK, generateKeyPair } from 'jose';
import Provider from 'oidc-provider';

export const CLIENT = { id: 'cadastre-web', secret: 'not for: the log+1' };

/**
 * A real OpenID Connect provider on loopback, under the name `localhost`, so that a browser takes it for another site than
 * 127.0.0.1. `accounts` holds the claims of each login. Its own pages are replaced, since they load a font from the web.
 */
export async function startProvider(redirectUri: string, accounts: Record<string, object>) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://localhost:${(server.address() as AddressInfo).port}`;
  const { privateKey } = await generateKeyPair('RS256', { extractable: true });
  const provider = new Provider(url, {
    clients: [{ client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [redirectUri] }],
    jwks: { keys: [await exportJWK(privateKey)] },
    cookies: { keys: ['test'] },
    pkce: { required: () => true },
    features: { devInteractions: { enabled: false } },
    claims: { profile: ['name', 'preferred_username', 'groups'], email: ['email', 'email_verified'] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    renderError: (context, { error_description }) => void (context.body = error_description),
  });

  const handle = provider.callback();
  server.on('request', async (request, reply) => {
    if (!request.url.startsWith('/interaction/')) return handle(request, reply);
    if (request.method === 'GET')
      return reply
        .writeHead(200, { 'content-type': 'text/html' })
        .end('<form method="post"><label>Account <input name="account"></label><button>Continue</button></form>');
    const accountId = new URLSearchParams(await text(request)).get('account');
    if (!Object.hasOwn(accounts, accountId))
      return provider.interactionFinished(request, reply, { error: 'access_denied', error_description: accountId });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope('openid profile email');
    await provider.interactionFinished(request, reply, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  });
  return { url, stop: () => server.close().closeAllConnections() };
}
