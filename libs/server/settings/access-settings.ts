import { z } from 'zod';
import { Failure, messageOf } from '#base/errors';
import { readTextFile } from '#base/text-file';
import { isLoopback } from '#core/access';
import { COORDINATORS, EVERY_SERVER, httpUrl, optionalText, toggle, type Setting } from './setting.js';

export const accessSettings = {
  auth: {
    description: 'file of principals and roles',
    argument: 'file',
    roles: EVERY_SERVER,
    schema: z.string().min(1, 'must name a file').optional(),
  },
  noAuth: { description: 'allow an address other than loopback without --auth', roles: EVERY_SERVER, schema: toggle },
  tokenFile: optionalText('file that holds the value of --token', 'file'),
  publicUrl: {
    description: 'where people open the web app, for sign-on and the links in chat messages',
    argument: 'url',
    roles: EVERY_SERVER,
    schema: httpUrl.optional(),
  },
  oidcClientSecret: { ...optionalText('secret of the client that oidc.signOn names', 'secret'), roles: COORDINATORS },
  kafkaPrincipal: {
    description: 'principal of the auth file that writes what arrives on Kafka',
    argument: 'name',
    roles: COORDINATORS,
    schema: z.string().default('kafka'),
  },
} satisfies Record<string, Setting>;

interface AccessValues {
  readonly host: string;
  readonly auth?: string;
  readonly noAuth: boolean;
  readonly token?: string;
  readonly tokenFile?: string;
}

/** Refuses settings that would expose a server by accident, and fills `token` from its file. */
export function withAccess<Values extends AccessValues>(values: Values): Values {
  const { host, auth, noAuth, token, tokenFile } = values;
  if (auth && noAuth) throw new Failure('invalid', '--auth and --no-auth contradict each other');
  if (!auth && !noAuth && !isLoopback(host))
    throw new Failure(
      'invalid',
      `--host ${host} is open to other machines, so it needs --auth FILE, or else --no-auth`,
    );
  if (tokenFile === undefined) return values;
  if (token !== undefined) throw new Failure('invalid', 'give --token or --token-file, not both');
  try {
    return { ...values, token: readTextFile(tokenFile).trim() };
  } catch (error) {
    throw new Failure('invalid', `--token-file: ${messageOf(error)}`);
  }
}
