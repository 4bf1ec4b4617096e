import { Controller, Get, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Failure } from '#base/errors';
import { Logger } from '#base/logger';
import { Sessions } from '#core/catalog';
import { Open, publicUrlOf, readCookies, SESSION_COOKIE, setCookie } from '#server/http';
import { Settings } from '#server/settings';
import { keepAttempt, takeAttempt } from './attempts.js';
import { sendRefusal } from './refusal-page.js';
import { returnPathOf } from './return-path.js';

const NOT_BEGUN = 'it has been used, took too long, or was not begun in this browser at this address';

/** A browser's way to the OpenID Connect provider, and back. */
@Controller('auth')
export class SignOnController {
  constructor(
    private readonly sessions: Sessions,
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {}

  @Get('sign-in')
  @Open()
  signIn(@Res() reply: FastifyReply): Promise<void> {
    const query = queryOf(reply);
    const returnPath = returnPathOf(query.get('return'));
    return this.redirect(reply, returnPath, async () => {
      const { url, attempt } = await this.sessions.begin(query.has('prompt'));
      keepAttempt(this.settings, reply, { ...attempt, returnPath });
      return url.href;
    });
  }

  @Get('callback')
  @Open()
  callback(@Res() reply: FastifyReply): Promise<void> {
    const { sessions, settings } = this;
    const answer = queryOf(reply);
    const attempt = takeAttempt(settings, reply, answer.get('state') ?? '');
    return this.redirect(reply, attempt?.returnPath ?? '/', async () => {
      if (!attempt) throw new Failure('invalid', NOT_BEGUN);
      const { secret, expiresAt } = await sessions.finish(answer, attempt).catch((error: unknown) => {
        if (error instanceof Failure) this.logger.warn('a sign-in failed', { why: error.message });
        throw error;
      });
      // No sign-out could reach the session whose cookie this replaces.
      const replaced = readCookies(settings, reply.request).get(SESSION_COOKIE);
      if (replaced) await sessions.end(replaced);
      setCookie(settings, reply, SESSION_COOKIE, secret, expiresAt - Date.now());
      return publicUrlOf(settings) + attempt.returnPath;
    });
  }

  private async redirect(reply: FastifyReply, returnPath: string, target: () => Promise<string>): Promise<void> {
    reply.headers({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
    try {
      void reply.redirect(await target(), 303);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      // Somebody without a role may have another account.
      const retry = new URLSearchParams({ return: returnPath, ...(error.code === 'forbidden' && { prompt: '' }) });
      sendRefusal(reply, error, `${this.settings.publicUrl ?? ''}/auth/sign-in?${retry.toString()}`);
    }
  }
}

function queryOf({ request }: FastifyReply): URLSearchParams {
  return new URLSearchParams(/\?.*/s.exec(request.url)?.[0]);
}
