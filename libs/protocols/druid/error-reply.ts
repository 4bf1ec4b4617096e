import { CATALOG_PATH } from '#core/tables';
import type { ErrorReply } from '#server/http';

const ERRORS: Readonly<Record<number, [number, string]>> = {
  401: [401, 'Unauthorized'],
  403: [403, 'Forbidden'],
  404: [404, 'Not found'],
  409: [400, 'Already exists'],
  412: [404, 'Not found'],
  422: [400, 'Invalid'],
};

export function errorReply(url: string, given: number, errorMessage: string): ErrorReply | undefined {
  if (!url.startsWith('/druid/')) return undefined;
  // A follower must get its 409 under Druid's prefix too.
  if (given === 409 && url.startsWith(`${CATALOG_PATH}/sync/delta`))
    return { status: 409, body: { error: 'Conflict', errorMessage } };
  const [status, error] = ERRORS[given] ?? [given, given < 500 ? 'Invalid' : 'Failed'];
  return { status, body: { error, errorMessage }, scheme: 'Basic' };
}
