import { Injectable } from '@nestjs/common';
import { Failure, quote } from '#base/errors';
import { Logger } from '#base/logger';
import type { Principal } from '#core/access';
import type { Body, PersonalToken, Reply } from '#core/api';
import { PersonalTokens } from '#core/catalog';
import { CredentialStore, type StoredCredential } from '#storage/postgres';
import { IssuedCredentials } from './issued-credentials.js';

const MAX_TOKENS = 100;

@Injectable()
export class LocalPersonalTokens extends PersonalTokens {
  constructor(
    private readonly credentials: IssuedCredentials,
    private readonly store: CredentialStore,
    private readonly logger: Logger,
  ) {
    super();
  }

  async list(principal: Principal): Promise<PersonalToken[]> {
    const { account } = await this.credentials.of(principal);
    return (await this.store.tokensOf(account)).map(shown);
  }

  async create(
    principal: Principal,
    { name, days }: Body<'POST /api/v1/tokens'>,
  ): Promise<Reply<'POST /api/v1/tokens'>> {
    const { kind, account, actor, person } = await this.credentials.of(principal);
    if (kind !== 'session') throw new Failure('forbidden', 'a token cannot make another: sign in to the web app');
    if ((await this.store.tokensOf(account)).length >= MAX_TOKENS)
      throw new Failure('conflict', `a person may have ${MAX_TOKENS} tokens: revoke one first`);
    const expiresAt = Date.now() + days * 86_400_000;
    const { secret, stored } = await this.credentials.issue({
      kind: 'personal',
      name,
      account,
      actor,
      person,
      expiresAt,
    });
    this.logger.info('a personal token was made', { actor, id: stored.id });
    return { ...shown(stored), token: secret };
  }

  async revoke(principal: Principal, id: string): Promise<PersonalToken> {
    const { account, actor } = await this.credentials.of(principal);
    const token = (await this.store.tokensOf(account)).find((each) => each.id === id);
    if (!token) throw new Failure('notFound', `you have no token with the id ${quote(id, 40)}`);
    await this.store.remove(token.hash, 'personal');
    this.logger.info('a personal token was revoked', { actor, id });
    return shown(token);
  }
}

function shown({ id, name, createdAt, expiresAt, usedAt }: StoredCredential): PersonalToken {
  return { id, name, createdAt, expiresAt, usedAt };
}
