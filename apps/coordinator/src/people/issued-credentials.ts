import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Failure, unlessFailure } from '#base/errors';
import type { Principal } from '#core/access';
import { CredentialStore, type StoredCredential } from '#storage/postgres';
import { Authenticator, hashOf, newSecret, readCredential } from '#server/auth';

const USE_PRECISION_MS = 3_600_000;

type Order = Omit<StoredCredential, 'hash' | 'id' | 'createdAt' | 'usedAt'>;

/** Issues sessions and personal tokens, and finds them again for this server's authenticator. */
@Injectable()
export class IssuedCredentials {
  constructor(
    private readonly store: CredentialStore,
    authenticator: Authenticator,
  ) {
    authenticator.lookUpWith((secret) => this.use(secret));
  }

  /** The secret is in the result and nowhere else. */
  async issue(order: Order): Promise<{ secret: string; stored: StoredCredential }> {
    const secret = newSecret(order.kind);
    const stored = { ...order, hash: hashOf(secret), id: randomUUID(), createdAt: Date.now() };
    await this.store.add(stored);
    return { secret, stored };
  }

  /** The one that the caller came with. */
  async of({ credential = '' }: Principal): Promise<StoredCredential> {
    const stored = await this.store.find(hashOf(readCredential(credential)?.secret ?? ''));
    if (stored) return stored;
    throw new Failure('notFound', 'only a person who has signed in by OpenID Connect has sessions and personal tokens');
  }

  private async use(secret: string): Promise<StoredCredential | undefined> {
    const stored = await this.store.find(hashOf(secret));
    const now = Date.now();
    // A database that is read-only must still let people read.
    if (stored?.kind === 'personal' && stored.expiresAt > now && now - (stored.usedAt ?? 0) > USE_PRECISION_MS)
      await unlessFailure('unavailable', this.store.noteUse(stored.hash, now));
    return stored;
  }
}
