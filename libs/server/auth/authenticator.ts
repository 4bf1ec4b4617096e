import { Failure, quote } from '#base/errors';
import { encodeUrnPart, formatUrn } from '#base/urn';
import { ANONYMOUS, type LastingIdentity, type Principal, type Rights } from '#core/access';
import { readCredential, type Credential } from './credential.js';
import { kindOf, lapseOf, unknownSecret, type Lookup } from './issued.js';
import { OIDC_MEMORY_DAYS, OIDC_MEMORY_MS } from './oidc-settings.js';
import type { OidcIssuer } from './oidc.js';
import { PolicyFile, type ReloadLogger } from './policy-file.js';
import type { Policy } from './policy.js';
import { hashOf } from './token.js';

/** How soon a principal that is already at work, on a stream or on Kafka, follows a change of the file. */
const RELOAD_INTERVAL_MS = 100;
const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

export function actorOf(name: string): string {
  return formatUrn('corpuser', [encodeUrnPart(name)]);
}

/** Finds out who asks. */
export abstract class Authenticator {
  /** Takes an `Authorization` header. Throws an `unauthenticated` failure unless it proves a principal. */
  abstract authenticate(header: string | undefined): Promise<Principal>;

  /** A principal of the auth file, for intake that carries no credential. Throws if the file has none of this name. */
  abstract named(name: string): Principal;

  /** Somebody who is not here, with the rights that they have now. Throws a failure that says why if they have lost all access. */
  abstract onBehalfOf(identity: LastingIdentity | undefined): Principal;

  /** For a request that lasts. Throws an `unauthenticated` failure if it came with a session or personal token that has since ended. */
  abstract confirm(principal: Principal): Promise<void>;

  /** That of the auth file as it is now. */
  abstract issuer(): OidcIssuer | undefined;

  abstract lookUpWith(lookup: Lookup): void;
}

/** Without `--auth`. A caller's credential is still passed on, for a coordinator that wants one. */
export const NO_AUTH: Authenticator = {
  authenticate: (credential) => Promise.resolve({ ...ANONYMOUS, credential }),
  named: () => ANONYMOUS,
  onBehalfOf: () => ANONYMOUS,
  confirm: () => Promise.resolve(),
  issuer: () => undefined,
  lookUpWith: () => undefined,
};

export class FileAuthenticator extends Authenticator {
  private readonly file: PolicyFile;
  private lookUp?: Lookup;

  constructor(
    path: string,
    private readonly logger: ReloadLogger,
  ) {
    super();
    this.file = new PolicyFile(path, logger);
  }

  async authenticate(header: string | undefined): Promise<Principal> {
    if (!header)
      throw new Failure('unauthenticated', 'this server needs a token: send "Authorization: Bearer <token>"');
    const credential = readCredential(header);
    if (!credential) throw new Failure('unauthenticated', 'the Authorization header is neither Bearer nor Basic');
    const policy = this.file.current();

    if (credential.user === undefined && policy.issuer && JWT.test(credential.secret)) {
      const { person, expiresAt } = await policy.issuer.verify(credential.secret, this.logger);
      return this.principal(person, (now) => (Date.now() < expiresAt ? now.issuer?.rolesOf(person.oidc) : []), header);
    }
    if (kindOf(credential.secret)) return this.issued(credential, header);
    const hash = hashOf(credential.secret);
    const name = policy.holderOf(hash);
    if (
      name === undefined &&
      policy.issuer &&
      credential.user === undefined &&
      !credential.secret.startsWith('cadastre_')
    )
      throw new Failure(
        'unauthenticated',
        'the token is not known here, and is no signed JWT: an opaque token cannot be checked',
      );
    if (name === undefined || name !== (credential.user ?? name))
      throw new Failure('unauthenticated', 'the token is not known here; it may have been revoked');
    return this.principal({ name }, (now) => (now.holderOf(hash) === name ? now.rolesOf(name) : []), header);
  }

  named(name: string): Principal {
    if (!this.file.current().rolesOf(name))
      throw new Failure('invalid', `${this.file.path} has no principal ${quote(name)}`);
    return this.principal({ name }, (now) => now.rolesOf(name));
  }

  onBehalfOf(identity: LastingIdentity | undefined): Principal {
    if (!identity)
      throw new Failure('forbidden', 'it was made before the server had --auth: remove it and add it again');
    const { name, oidc } = identity;
    if (oidc && Date.now() - oidc.seenAt > OIDC_MEMORY_MS)
      throw new Failure(
        'forbidden',
        `${quote(name)} has not signed in for ${OIDC_MEMORY_DAYS} days; it goes on when they do`,
      );
    const rolesIn = (policy: Policy): readonly string[] | undefined => {
      if (oidc) return policy.issuer?.rolesOf(oidc);
      return policy.hasToken(name) ? policy.rolesOf(name) : undefined;
    };
    if (!rolesIn(this.file.current())) throw new Failure('forbidden', `${quote(name)} can no longer sign in`);
    return this.principal(identity, rolesIn);
  }

  async confirm({ credential = '' }: Principal): Promise<void> {
    if (kindOf(readCredential(credential)?.secret ?? '')) await this.authenticate(credential);
  }

  issuer(): OidcIssuer | undefined {
    return this.file.current().issuer;
  }

  lookUpWith(lookup: Lookup): void {
    this.lookUp = lookup;
  }

  private async issued({ user, secret }: Credential, header: string): Promise<Principal> {
    const found = await this.lookUp?.(secret);
    if (!found || found.person.name !== (user ?? found.person.name)) throw unknownSecret(secret);
    const lapse = lapseOf(found, this.file.current(RELOAD_INTERVAL_MS));
    if (lapse) throw new Failure('unauthenticated', lapse);
    const { person } = found;
    return this.principal(person, (now) => (lapseOf(found, now) ? [] : now.issuer?.rolesOf(person.oidc)), header);
  }

  private principal(
    identity: LastingIdentity,
    rolesIn: (policy: Policy) => readonly string[] | undefined,
    credential?: string,
  ): Principal {
    const actor = actorOf(identity.name);
    const rights = (): Rights => {
      const policy = this.file.current(RELOAD_INTERVAL_MS);
      return policy.rightsOf(actor, rolesIn(policy));
    };
    return {
      actor,
      identity,
      credential,
      get readScope() {
        return rights().readScope;
      },
      can: (action, urn) => rights().can(action, urn),
      traitRules: (action) => rights().traitRules(action),
      canRun: (operation) => rights().canRun(operation),
    };
  }
}
