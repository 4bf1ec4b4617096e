import { Failure, quote } from '#base/errors';
import { isJsonObject, memberOf, type Json, type JsonObject } from '#base/json';
import type { UserProfile } from '#core/catalog';
import type { OidcSettings } from './oidc-settings.js';

const USABLE_TEXT = /^[^\p{C}]{1,200}$/u;
/** OAuth joins scopes with spaces. A group's name may hold one. */
const SCOPE_CLAIM = /(^|[./])(scope|scp)$/;
/** How Cognito writes an attribute that came with several values: `[a, b]`, each percent-encoded. */
const BRACKETED = /^\[(.*)\]$/s;
const MAX_QUOTED = 20;

/** The first of the name claims that has a value. */
export function nameIn(claims: JsonObject, { nameClaim }: OidcSettings): string {
  const name = nameClaim.map((path) => textOf(claimAt(claims, path))).find(Boolean);
  if (name !== undefined) return name;
  const unverified = isUnverified(claims) ? '; its email is not verified' : '';
  throw new Failure(
    'unauthenticated',
    `the token has no usable ${nameClaim.map((path) => quote(path)).join(' or ')} claim: it has ${quoted(Object.keys(claims))}${unverified}`,
  );
}

/** The values of all the roles claims. */
export function groupsIn(claims: JsonObject, { rolesClaim, rolesSeparator }: OidcSettings): string[] {
  const values = rolesClaim.flatMap((path) => {
    const claim = claimAt(claims, path);
    if (isJsonObject(claim)) return Object.keys(claim).filter((key) => claim[key]);
    if (typeof claim !== 'string') return [claim].flat().flatMap(listItemOf);
    const separator = SCOPE_CLAIM.test(path) ? ' ' : rolesSeparator;
    if (separator !== undefined) return claim.split(separator).map((part) => part.trim());
    return BRACKETED.exec(claim)?.[1]?.split(', ').map(formDecoded) ?? [claim];
  });
  return [...new Set(values)].filter((value) => value && !value.includes('\0'));
}

/** What an operator needs to mend the mapping. */
export function whyNoRole(claims: JsonObject, settings: OidcSettings): string {
  const groups = groupsIn(claims, settings);
  if (groups.length > 0) return `oidc.roles gives none to ${quoted(groups)}`;
  if (claims.hasgroups ?? claimAt(claims, '_claim_names.groups'))
    return 'the issuer left the groups out because there are too many: have it send only those of this application, or use app roles';
  return `there is no value in ${quoted(settings.rolesClaim)}; the claims are ${quoted(Object.keys(claims))}`;
}

/** Where people may register themselves, anybody can claim an address. */
export function withoutUnverifiedEmail(claims: JsonObject): JsonObject {
  if (!isUnverified(claims)) return claims;
  return Object.fromEntries(Object.entries(claims).filter(([name]) => name !== 'email'));
}

export function profileIn(claims: JsonObject): UserProfile {
  const [name, firstName, lastName, email] = ['name', 'given_name', 'family_name', 'email'].map((key) =>
    textOf(claims[key]),
  );
  const fullName = name ?? ([firstName, lastName].filter(Boolean).join(' ') || undefined);
  return { displayName: fullName, fullName, firstName, lastName, email };
}

export function quoted(values: readonly unknown[]): string {
  const more = values.length > MAX_QUOTED ? ` and ${values.length - MAX_QUOTED} more` : '';
  const shown = values
    .slice(0, MAX_QUOTED)
    .map((value) => quote(typeof value === 'string' ? value : JSON.stringify(value)));
  return shown.join(', ') + more;
}

/** Cognito sends this as text. */
function isUnverified({ email_verified: verified }: JsonObject): boolean {
  return verified === false || verified === 'false';
}

function textOf(claim: Json | undefined): string | undefined {
  if (typeof claim === 'number') return Number.isSafeInteger(claim) ? String(claim) : undefined;
  return typeof claim === 'string' && USABLE_TEXT.test(claim) ? claim : undefined;
}

function listItemOf(item: Json | undefined): string | string[] {
  return typeof item === 'string' ? item : (textOf(item) ?? []);
}

function formDecoded(text: string): string {
  return new URLSearchParams(`text=${text.replaceAll('&', '%26')}`).get('text') ?? text;
}

/** Follows a dotted path. A step may hold dots itself, as a URL or the id of a Keycloak client does. */
function claimAt(value: Json | undefined, path: string): Json | undefined {
  const whole = memberOf(value, path);
  if (whole != null) return whole;
  for (const { index } of path.matchAll(/\./g)) {
    const step = memberOf(value, path.slice(0, index));
    const found = step == null ? undefined : claimAt(step, path.slice(index + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}
