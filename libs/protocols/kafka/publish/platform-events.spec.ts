import { expect, it, jest } from '@jest/globals';
import { PlatformEvents } from './platform-events.js';

function eventsWhoseRegistryFirstAnswers(status) {
  const kafka = { topics: { events: 'events' }, createTopics: async () => new Map() };
  const failure = new Error(`the schema registry at http://registry answered ${status}: "no"`);
  const registry = { register: jest.fn(async () => 1).mockRejectedValueOnce(failure) };
  const [logger, sent] = [{ warn: jest.fn() }, jest.fn(async () => undefined)];
  const events = new PlatformEvents(kafka, registry, logger, new AbortController().signal);
  return { publish: () => events.publish([], sent), logger, sent };
}

it.each([408, 429, 503])('has the relay try again after a registry has answered %i', async (status) => {
  const { publish, sent } = eventsWhoseRegistryFirstAnswers(status);
  await expect(publish()).rejects.toThrow(`answered ${status}`);
  await publish();
  expect(sent).toHaveBeenCalledTimes(1);
});

it('lets the relay go on without events if the registry refuses them, and says so', async () => {
  const { publish, sent, logger } = eventsWhoseRegistryFirstAnswers(403);
  await publish();
  expect(sent).not.toHaveBeenCalled();
  expect(logger.warn).toHaveBeenCalledTimes(1);
});
