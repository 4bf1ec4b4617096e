export interface Credential {
  /** Only HTTP Basic names its user. */
  readonly user?: string;
  readonly secret: string;
}

/** Reads an `Authorization` header. */
export function readCredential(header: string): Credential | undefined {
  const [, scheme = '', value = ''] = /^(\w+) +(\S+)$/.exec(header.trim()) ?? [];
  if (scheme.toLowerCase() === 'bearer') return { secret: value };
  if (scheme.toLowerCase() !== 'basic') return undefined;
  // DataHub's client sends system credentials without base64, which has no colon.
  const pair = value.includes(':') ? value : Buffer.from(value, 'base64').toString();
  const colon = pair.indexOf(':');
  return colon < 0 ? undefined : { user: pair.slice(0, colon), secret: pair.slice(colon + 1) };
}
