import { expect, it } from '@jest/globals';
import { Failure } from '#base/errors';
import { remoteCredentials } from './remote-credentials.js';

it('answers from memory during an outage, but never for a session that it has seen end', async () => {
  const session = { kind: 'session' };
  let fault;
  const lookUp = remoteCredentials({
    call: () => (fault ? Promise.reject(new Failure(fault, fault)) : Promise.resolve(session)),
  });
  await lookUp('a');
  fault = 'unavailable';
  expect(await lookUp('a')).toBe(session);
  await expect(lookUp('b')).rejects.toThrow('unavailable');
  fault = 'unauthenticated';
  await expect(lookUp('a')).rejects.toThrow('unauthenticated');
  fault = 'unavailable';
  await expect(lookUp('a')).rejects.toThrow('unavailable');
});
