import { expect, it } from '@jest/globals';
import { readSettings } from '#server/settings';
import { clientConfig } from './client-config.js';
import { topicsOf } from './topics.js';

function configure(flags: Record<string, string>) {
  const settings = readSettings('coordinator', { kafka: '127.0.0.1:1, 127.0.0.1:2', ...flags }, {});
  topicsOf(settings);
  return clientConfig(settings, console);
}

it("takes several hosts, and TLS with Node's own certificates", () => {
  expect(configure({})).toMatchObject({ brokers: ['127.0.0.1:1', '127.0.0.1:2'], ssl: undefined, sasl: undefined });
  expect(configure({ kafkaTls: 'true' }).ssl).toEqual({});
});

it.each([
  [{ kafka: 'localhost' }, '--kafka must be host:port'],
  [{ kafka: 'localhost:70000' }, '--kafka must be host:port'],
  [{ kafkaSasl: 'plain' }, '--kafka-sasl, --kafka-username and --kafka-password go together'],
  [{ kafkaSasl: 'gssapi' }, 'must be plain, scram-sha-256, scram-sha-512 or oauthbearer'],
  [{ kafkaSasl: 'oauthbearer', kafkaUsername: 'a', kafkaPassword: 'b' }, 'needs --kafka-oauth-token-url'],
  [{ kafkaOauthScope: 'kafka' }, 'need --kafka-sasl oauthbearer'],
  [{ kafkaOauthTokenUrl: 'http://a:b@127.0.0.1:1/token' }, 'must not hold a user or a password'],
  [{ kafkaOauthExtensions: 'cluster' }, 'must be name=value'],
  [{ kafkaTlsCert: 'package.json' }, '--kafka-tls-cert and --kafka-tls-key go together'],
  [{ kafkaTlsCa: 'package.json' }, '--kafka-tls-ca must be a PEM file'],
  [{ kafkaTlsCa: 'absent.pem' }, '--kafka-tls-ca cannot be read'],
  [{ kafkaFailedTopic: 'MetadataChangeProposal_v1' }, 'must all be different'],
])('refuses %j', (flags, line) => {
  expect(() => configure(flags)).toThrow(line);
});
