import { Injectable } from '@nestjs/common';
import { Failure, messageOf, quote } from '#base/errors';
import { Logger } from '#base/logger';
import { parseUrn } from '#base/urn';
import { ANONYMOUS, requireOperation, SYSTEM, type Principal } from '#core/access';
import type { IssuedCredential } from '#core/api';
import { Sessions, SignIns, type SignOnAttempt } from '#core/catalog';
import { CredentialStore, SubscriptionStore } from '#storage/postgres';
import {
  actorOf,
  Authenticator,
  hashOf,
  profileIn,
  RelyingParty,
  withoutUnverifiedEmail,
  type OidcIssuer,
  type SignOnSettings,
} from '#server/auth';
import { publicUrlOf } from '#server/http';
import { Settings } from '#server/settings';
import { IssuedCredentials } from './issued-credentials.js';

interface Provider {
  readonly issuer: OidcIssuer;
  readonly client: RelyingParty;
  readonly signOn: SignOnSettings;
}

@Injectable()
export class LocalSessions extends Sessions {
  private known?: Provider;

  constructor(
    private readonly credentials: IssuedCredentials,
    private readonly store: CredentialStore,
    private readonly subscriptions: SubscriptionStore,
    private readonly signIns: SignIns,
    private readonly authenticator: Authenticator,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    super();
  }

  begin(prompt: boolean): Promise<{ url: URL; attempt: SignOnAttempt }> {
    return this.provider().client.begin(prompt);
  }

  async finish(answer: URLSearchParams, attempt: SignOnAttempt): Promise<{ secret: string; expiresAt: number }> {
    const { issuer, client, signOn } = this.provider();
    const claims = withoutUnverifiedEmail(await client.finish(answer, attempt));
    const person = issuer.personIn(claims, this.logger);
    const actor = actorOf(person.name);
    if (actor === SYSTEM.actor || actor === ANONYMOUS.actor)
      throw new Failure('forbidden', `the name ${quote(person.name)} is Cadastre's own`);

    // Before any refusal: whoever has lost their groups loses them in their tokens and other sessions too.
    const holder = { account: JSON.stringify([person.oidc.issuer, claims.sub]), actor, person };
    await this.store.renew(holder);
    const hasRole = Boolean(issuer.rolesOf(person.oidc)?.length);
    const joined = Object.entries(signOn.groups).flatMap(([value, urn]) =>
      hasRole && person.oidc.groups.includes(value) ? urn : [],
    );
    await this.signIns.setGroups(actor, joined, Object.values(signOn.groups));
    if (!hasRole) {
      await this.subscriptions.renewIdentity(actor, person);
      throw new Failure('forbidden', `${quote(person.name)} has no role in this catalog: ask its operator for one`);
    }

    await this.signIns
      .record({ actor, identity: person }, profileIn(claims))
      .catch((error: unknown) => this.logger.warn('a profile could not be written', { actor, why: messageOf(error) }));
    await this.store.dropExpired(Date.now());
    const expiresAt = Date.now() + signOn.sessionLength;
    const { secret } = await this.credentials.issue({ ...holder, kind: 'session', name: '', expiresAt });
    this.logger.info('signed in', { actor });
    return { secret, expiresAt };
  }

  end(secret: string): Promise<boolean> {
    return this.store.remove(hashOf(secret), 'session');
  }

  async endAllOf(principal: Principal, actor: string): Promise<{ sessions: number; tokens: number }> {
    requireOperation(principal, 'purge');
    if (!actor.startsWith('urn:li:corpuser:') || !parseUrn(actor).ok)
      throw new Failure('invalid', `${quote(actor)} is not a user: give urn:li:corpuser:NAME`);
    const kinds = await this.store.removeAllOf(actor);
    const sessions = kinds.filter((kind) => kind === 'session').length;
    this.logger.info('the sessions and personal tokens of a user were ended', { actor, by: principal.actor });
    return { sessions, tokens: kinds.length - sessions };
  }

  async credentialOf(principal: Principal): Promise<IssuedCredential> {
    const { kind, expiresAt, person } = await this.credentials.of(principal);
    return { kind, expiresAt, person };
  }

  /** As the auth file has it now. */
  private provider(): Provider {
    const issuer = this.authenticator.issuer();
    if (!issuer?.settings.signOn)
      throw new Failure('notFound', 'there is no sign-on: the auth file has no oidc.signOn');
    if (this.known?.issuer === issuer) return this.known;
    const { signOn } = issuer.settings;
    const client = new RelyingParty({
      ...signOn,
      issuer: issuer.settings.issuer,
      secret: this.settings.oidcClientSecret,
      redirectUri: `${publicUrlOf(this.settings)}/auth/callback`,
    });
    return (this.known = { issuer, client, signOn });
  }
}
