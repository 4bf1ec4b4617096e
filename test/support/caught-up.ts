import { expect } from '@jest/globals';
import { eventually } from './server.js';

/** A native search waits only briefly for an index on a busy machine, and then says that it is behind. */
export const getCaughtUp = (server, path: string) =>
  eventually(async () => {
    const reply = await server.get(path);
    expect(reply.headers.get('cadastre-behind')).toBeNull();
    expect(reply.status).not.toBe(503);
    return reply;
  });
