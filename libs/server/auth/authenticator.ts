import { Failure, quote } from '#base/errors';
import { encodeUrnPart, formatUrn } from '#base/urn';
import { ANONYMOUS, type LastingIdentity, type Principal, type Rights } from '#core/access';
import { readCredential } from './credential.js';
import { PolicyFile, type ReloadLogger } from './policy-file.js';
import type { Policy } from './policy.js';
import { hashOf } from './token.js';

/** How soon a principal that is already at work, on a stream or on Kafka, follows a change of the file. */
const RELOAD_INTERVAL_MS = 100;
/** An issuer is heard from only when a person signs in, so one who has left must not keep their groups for ever. */
const OIDC_MEMORY_DAYS = 30;
const JWT = /^[\w-]+\.[\w-]+\.[\w-]*$/;

/** Finds out who asks. */
export abstract class Authenticator {
  /** Takes an `Authorization` header. Throws an `unauthenticated` failure unless it proves a principal. */
  abstract authenticate(header: string | undefined): Promise<Principal>;

  /** A principal of the auth file, for intake that carries no credential. Throws if the file has none of this name. */
  abstract named(name: string): Principal;

  /** Somebody who is not here, with the rights that they have now. Throws a failure that says why if they have lost all access. */
  abstract onBehalfOf(identity: LastingIdentity | undefined): Principal;
}

/** Without `--auth`. A caller's credential is still passed on, for a coordinator that wants one. */
export const NO_AUTH: Authenticator = {
  authenticate: (credential) => Promise.resolve({ ...ANONYMOUS, credential }),
  named: () => ANONYMOUS,
  onBehalfOf: () => ANONYMOUS,
};

export class FileAuthenticator extends Authenticator {
  private readonly file: PolicyFile;

  constructor(path: string, logger: ReloadLogger) {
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
      const identity = await policy.issuer.verify(credential.secret);
      const { name, claims } = identity;
      const oidc = { issuer: claims.iss ?? '', groups: policy.issuer.groupsIn(claims), seenAt: Date.now() };
      return this.principal({ name, oidc }, (now) => now.issuer?.rolesOf(identity), header);
    }
    const hash = hashOf(credential.secret);
    const name = policy.holderOf(hash);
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
    if (oidc && Date.now() - oidc.seenAt > OIDC_MEMORY_DAYS * 86_400_000)
      throw new Failure(
        'forbidden',
        `${quote(name)} has not signed in for ${OIDC_MEMORY_DAYS} days; it goes on when they do`,
      );
    const rolesIn = (policy: Policy): readonly string[] | undefined => {
      if (oidc) return policy.issuer?.rolesOfGroups(oidc.issuer, oidc.groups);
      return policy.hasToken(name) ? policy.rolesOf(name) : undefined;
    };
    if (!rolesIn(this.file.current())) throw new Failure('forbidden', `${quote(name)} can no longer sign in`);
    return this.principal(identity, rolesIn);
  }

  private principal(
    identity: LastingIdentity,
    rolesIn: (policy: Policy) => readonly string[] | undefined,
    credential?: string,
  ): Principal {
    const actor = formatUrn('corpuser', [encodeUrnPart(identity.name)]);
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
