import { createSecureContext, type SecureContextOptions } from 'node:tls';
import type { KafkaOptions } from '@nestjs/microservices';
import { Failure, messageOf } from '#base/errors';
import type { Logger } from '#base/logger';
import { readPem, type Settings } from '#server/settings';
import { logLevel } from './kafkajs.js';
import { oauthTokens } from './oauth-tokens.js';
import { REQUEST_TIMEOUT_MS } from './slow-links.js';

export type ClientConfig = NonNullable<NonNullable<KafkaOptions['options']>['client']>;

/** Few retries: a failed session is started again, and meanwhile `/ready` tells the truth. */
export const RETRY = { retries: 4, initialRetryTime: 100, maxRetryTime: 1000 };

/** Throws a failure that names the setting if TLS or SASL is half given. */
export function clientConfig(settings: Settings, logger: Logger): ClientConfig {
  return {
    clientId: `cadastre-${settings.role}`,
    brokers: settings.kafka ?? [],
    ssl: tlsOptions(settings),
    sasl: saslOptions(settings),
    connectionTimeout: 10_000,
    requestTimeout: REQUEST_TIMEOUT_MS,
    retry: RETRY,
    // kafkajs reports each retry as an error. What it finally throws is logged once, by whoever retries.
    logLevel: logLevel.INFO,
    logCreator: () => (entry) => logger.debug(`kafkajs: ${entry.log.message}`, { cause: entry.log.error as unknown }),
  };
}

function tlsOptions({ kafkaTls, kafkaTlsCa, kafkaTlsCert, kafkaTlsKey }: Settings): SecureContextOptions | undefined {
  if (!kafkaTlsCert !== !kafkaTlsKey) throw new Failure('invalid', '--kafka-tls-cert and --kafka-tls-key go together');
  if (!kafkaTls && !kafkaTlsCa && !kafkaTlsCert) return undefined;
  const options = {
    ca: readPem('--kafka-tls-ca', kafkaTlsCa),
    cert: readPem('--kafka-tls-cert', kafkaTlsCert),
    key: readPem('--kafka-tls-key', kafkaTlsKey),
  };
  try {
    createSecureContext(options);
  } catch (error) {
    throw new Failure('invalid', `--kafka-tls-cert and --kafka-tls-key cannot be used: ${messageOf(error)}`);
  }
  return options;
}

function saslOptions(settings: Settings): ClientConfig['sasl'] {
  const { kafkaSasl: mechanism, kafkaUsername: username, kafkaPassword: password } = settings;
  const { kafkaOauthTokenUrl: tokenUrl, kafkaOauthScope: scope, kafkaOauthExtensions: extensions } = settings;
  if (mechanism !== 'oauthbearer' && (tokenUrl || scope || extensions))
    throw new Failure('invalid', 'the --kafka-oauth-* settings need --kafka-sasl oauthbearer');
  if (!mechanism && !username && !password) return undefined;
  if (!mechanism || !username || !password)
    throw new Failure('invalid', '--kafka-sasl, --kafka-username and --kafka-password go together');
  if (mechanism !== 'oauthbearer') return { mechanism, username, password } as ClientConfig['sasl'];
  if (!tokenUrl) throw new Failure('invalid', '--kafka-sasl oauthbearer needs --kafka-oauth-token-url');
  const token = oauthTokens({ tokenUrl, id: username, secret: password, scope });
  return { mechanism, oauthBearerProvider: async () => ({ value: await token(), extensions }) };
}
