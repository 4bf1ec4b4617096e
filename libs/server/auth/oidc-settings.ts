import { z } from 'zod';
import { encodeUrnPart, formatUrn, parseUrn } from '#base/urn';
import { isLoopback } from '#core/access';
import { durationMs } from '#server/settings';

/** An issuer is heard from only when a person signs in, so one who has left must not keep their groups for ever. */
export const OIDC_MEMORY_DAYS = 30;
export const OIDC_MEMORY_MS = OIDC_MEMORY_DAYS * 86_400_000;

/** Keys fetched in the clear could be swapped on the way. */
const trustedUrl = z.string().refine(isTrustedUrl, 'must be an https:// URL, or an http:// URL on loopback');

const text = z.string().min(1);
const oneOrMore = z
  .union([text, z.array(text).min(1)], 'must be a text, or a list of texts')
  .transform((given) => [given].flat());
const roleNames = z.array(z.string());
const groupUrn = text
  .transform((given) => (given.startsWith('urn:') ? given : formatUrn('corpGroup', [encodeUrnPart(given)])))
  .refine((urn) => urn.startsWith('urn:li:corpGroup:') && parseUrn(urn).ok, 'must be urn:li:corpGroup:ID, or that ID');

const signOn = z.strictObject({
  clientId: text,
  clientSecret: z.never('belongs in CADASTRE_OIDC_CLIENT_SECRET, on the coordinators').optional(),
  clientAuth: z.enum(['post', 'basic']).default('post'),
  label: text.optional(),
  scopes: oneOrMore.default(['profile', 'email']),
  /** The catalog's group for a value of the roles claims. */
  groups: z.record(z.string(), groupUrn).default({}),
  userInfo: z.boolean().default(true),
  sessionLength: durationMs
    .refine((ms) => ms <= OIDC_MEMORY_MS, `must be at most ${OIDC_MEMORY_DAYS}d`)
    .prefault('12h'),
});

/** The `oidc` part of the auth file. */
export const oidcSettings = z
  .strictObject({
    issuer: trustedUrl,
    issuerAliases: oneOrMore.default([]),
    audience: oneOrMore.default([]),
    clientsWithoutAudience: oneOrMore.default([]),
    jwksUri: trustedUrl.optional(),
    nameClaim: oneOrMore.default(['sub']),
    rolesClaim: oneOrMore.default(['groups']),
    rolesSeparator: text.optional(),
    /** By the claim's value. */
    roles: z.record(z.string(), roleNames),
    defaultRoles: roleNames.default([]),
    signOn: signOn.optional(),
  })
  .refine(
    ({ audience, clientsWithoutAudience, signOn }) => signOn ?? audience.length + clientsWithoutAudience.length > 0,
    'needs an audience; or clientsWithoutAudience, for tokens that have none; or signOn, for browsers alone',
  );

export type OidcSettings = z.output<typeof oidcSettings>;
export type SignOnSettings = z.output<typeof signOn>;

export function isTrustedUrl(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname } = new URL(url);
  return protocol === 'https:' || (protocol === 'http:' && isLoopback(hostname));
}
