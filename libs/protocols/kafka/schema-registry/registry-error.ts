import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** Confluent's error codes, on which its clients branch. The first three digits are the HTTP status. */
const CODES = { noSubject: 40401, noVersion: 40402, noSchema: 40403, incompatible: 409, invalid: 42201, full: 42205 };

export class RegistryError extends Error {
  constructor(
    readonly kind: keyof typeof CODES,
    message: string,
  ) {
    super(message);
  }
}

@Catch(RegistryError)
export class RegistryErrorFilter implements ExceptionFilter {
  catch({ kind, message }: RegistryError, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    void reply.status(Number(String(CODES[kind]).slice(0, 3))).send({ error_code: CODES[kind], message });
  }
}
