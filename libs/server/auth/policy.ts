import { rightsOf, type Rights } from '#core/access';
import type { AuthFile } from './auth-file.js';
import { OidcIssuer } from './oidc.js';

/** One state of the auth file, indexed. */
export class Policy {
  readonly issuer?: OidcIssuer;
  private readonly namesByHash: ReadonlyMap<string, string>;
  private readonly knownRights = new Map<string, Rights>();

  constructor(private readonly file: AuthFile) {
    const principals = Object.entries(file.principals);
    this.namesByHash = new Map(principals.flatMap(([name, { tokens }]) => tokens.map((hash) => [hash, name])));
    this.issuer = file.oidc && new OidcIssuer(file.oidc);
  }

  holderOf(tokenHash: string): string | undefined {
    return this.namesByHash.get(tokenHash);
  }

  rolesOf(name: string): readonly string[] | undefined {
    return Object.hasOwn(this.file.principals, name) ? this.file.principals[name]?.roles : undefined;
  }

  hasToken(name: string): boolean {
    return this.rolesOf(name) !== undefined && this.file.principals[name]?.tokens.length !== 0;
  }

  rightsOf(actor: string, roles: readonly string[] = []): Rights {
    const key = `${roles.join()} ${actor}`;
    const rights =
      this.knownRights.get(key) ??
      rightsOf(
        roles.flatMap((role) => this.file.roles[role] ?? []),
        actor,
      );
    this.knownRights.set(key, rights);
    return rights;
  }
}
