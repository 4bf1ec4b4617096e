import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, type JWTPayload } from 'jose';

export const CLIENT_SECRET = 'open: sesame+1';

/** An OpenID Connect issuer on loopback: a discovery document, one key, and tokens that last ten minutes.
 * `/token` gives any client with `CLIENT_SECRET` a token whose audience is the scope that it asks for. */
export async function startIssuer() {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = [{ ...(await exportJWK(publicKey)), kid: 'only' }];
  const server = createServer(async (request, reply) => {
    reply.setHeader('content-type', 'application/json');
    if (request.url === '/token') {
      const form = new URLSearchParams(await text(request));
      const basic = Buffer.from(request.headers.authorization?.slice('Basic '.length) ?? '', 'base64').toString();
      const [sub, secret] = basic.split(':').map(decodeURIComponent);
      if (secret !== CLIENT_SECRET || form.get('grant_type') !== 'client_credentials')
        return reply.writeHead(401).end('{"error":"invalid_client"}');
      const now = Math.floor(Date.now() / 1000);
      const token = await sign({ sub, aud: form.get('scope') ?? '', iat: now, exp: now + 600 });
      return reply.end(JSON.stringify({ access_token: token, token_type: 'Bearer', expires_in: 600 }));
    }
    reply.end(JSON.stringify(request.url === '/keys' ? { keys } : { issuer: url, jwks_uri: `${url}/keys` }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const sign = (claims: JWTPayload) =>
    new SignJWT({ iss: url, exp: Date.now() / 1000 + 600, ...claims })
      .setProtectedHeader({ alg: 'ES256', kid: 'only' })
      .sign(privateKey);
  return {
    url,
    sign,
    stop: () => server.close().closeAllConnections(),
  };
}
