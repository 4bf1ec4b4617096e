import type { Principal } from '#core/access';
import type { Body, IssuedCredential, PersonalToken, Reply } from '#core/api';

/** Fields of `corpUserInfo`. */
export type UserProfile = Partial<Record<'displayName' | 'fullName' | 'firstName' | 'lastName' | 'email', string>>;

/** What ties a provider's answer to the browser that asked. Each is random, and used once. */
export interface SignOnAttempt {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

/** Makes whoever signs in a user of the catalog, whom others can find and name as an owner. */
export abstract class SignIns {
  /** Needs no grant: it creates only the caller's own entity, and of the profile writes only the fields that are missing. */
  abstract record(caller: Pick<Principal, 'actor' | 'identity'>, profile?: UserProfile): Promise<void>;

  /** Puts a user in `joined` and takes them out of the rest of `managed`. Their other groups stay. */
  abstract setGroups(actor: string, joined: readonly string[], managed: readonly string[]): Promise<void>;
}

/** Browser sign-on by OpenID Connect. A session's secret is a credential like a token, and only its hash is kept. */
export abstract class Sessions {
  /** Where to send the browser. `prompt` makes the provider ask who is there, though it may remember somebody. */
  abstract begin(prompt: boolean): Promise<{ url: URL; attempt: SignOnAttempt }>;

  /** Opens a session from the provider's answer. */
  abstract finish(answer: URLSearchParams, attempt: SignOnAttempt): Promise<{ secret: string; expiresAt: number }>;

  /** Whoever has the secret may. Says whether there was such a session. */
  abstract end(secret: string): Promise<boolean>;

  /** With their personal tokens. It needs the operation `purge`. */
  abstract endAllOf(principal: Principal, actor: string): Promise<Reply<'DELETE /api/v1/sign-ins/:actor'>>;

  /** The session or personal token that the caller came with. */
  abstract credentialOf(principal: Principal): Promise<IssuedCredential>;
}

/** Tokens that act as the person who made them, with the groups of that person's last sign-in. */
export abstract class PersonalTokens {
  abstract list(principal: Principal): Promise<PersonalToken[]>;

  /** Only a session may, so that no token can outlive its own expiry or revocation. */
  abstract create(principal: Principal, order: Body<'POST /api/v1/tokens'>): Promise<Reply<'POST /api/v1/tokens'>>;

  abstract revoke(principal: Principal, id: string): Promise<PersonalToken>;
}
