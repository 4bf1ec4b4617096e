import { z } from 'zod';
import {
  COORDINATORS,
  EVERY_SERVER,
  httpUrl,
  optionalText,
  toggle,
  wholeNumber,
  type Role,
  type Setting,
} from './setting.js';

const HOST_AND_PORT = /^[\w.-]+:([1-9]\d{0,4})$/;
const MIB = 1024 * 1024;

const hosts = z
  .string()
  .transform((text) => text.split(',').map((host) => host.trim()))
  .refine(
    (list) => list.every((host) => Number(HOST_AND_PORT.exec(host)?.[1]) <= 65535),
    'must be host:port, or several separated by commas',
  );

/** Not `httpUrl`, since a final slash may be part of an endpoint's address. */
const tokenUrl = z
  .url({ protocol: /^https?$/, error: 'must be an http:// or https:// URL' })
  .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'must not hold a user or a password');

const extensions = z
  .string()
  .regex(/^[a-z]+=[\w.:/@-]+(,[a-z]+=[\w.:/@-]+)*$/i, 'must be name=value, or several separated by commas')
  .transform((text) => Object.fromEntries(text.split(',').map((pair) => pair.split('=') as [string, string])));

export const kafkaName = z.string().regex(/^[\w.-]{1,200}$/, 'must be letters, digits, dots, dashes and underscores');

function topic(content: string, name: string, roles: readonly Role[]): Setting & { schema: z.ZodType<string> } {
  return { description: `topic of ${content}`, argument: 'name', roles, schema: kafkaName.default(name) };
}

export const kafkaSettings = {
  kafka: {
    description: 'Kafka brokers, as host:port separated by commas',
    argument: 'hosts',
    roles: EVERY_SERVER,
    schema: hosts.optional(),
  },
  kafkaTls: { description: 'connect to Kafka with TLS', roles: EVERY_SERVER, schema: toggle },
  kafkaTlsCa: optionalText("PEM certificates to trust instead of Node's own; turns TLS on", 'file'),
  kafkaTlsCert: optionalText('PEM client certificate; turns TLS on', 'file'),
  kafkaTlsKey: optionalText('PEM private key of the client certificate', 'file'),
  kafkaSasl: {
    description: 'SASL mechanism: plain, scram-sha-256, scram-sha-512 or oauthbearer',
    argument: 'mechanism',
    roles: EVERY_SERVER,
    schema: z
      .string()
      .toLowerCase()
      .pipe(
        z.enum(
          ['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer'],
          'must be plain, scram-sha-256, scram-sha-512 or oauthbearer',
        ),
      )
      .optional(),
  },
  kafkaUsername: optionalText('SASL user name', 'name'),
  kafkaPassword: optionalText('SASL password; prefer the variable, since flags show in process lists', 'password'),
  kafkaOauthTokenUrl: {
    description: "for oauthbearer: the token endpoint, where the user name and password are a client's id and secret",
    argument: 'url',
    roles: EVERY_SERVER,
    schema: tokenUrl.optional(),
  },
  kafkaOauthScope: optionalText('for oauthbearer: the scope to ask for', 'scope'),
  kafkaOauthExtensions: {
    description: 'for oauthbearer: SASL extensions, as name=value separated by commas',
    argument: 'pairs',
    roles: EVERY_SERVER,
    schema: extensions.optional(),
  },
  kafkaProposalTopic: topic('proposals (MCPs)', 'MetadataChangeProposal_v1', COORDINATORS),
  kafkaSnapshotTopic: topic('legacy snapshots (MCEs)', 'MetadataChangeEvent_v4', COORDINATORS),
  kafkaFailedTopic: topic('rejected proposals', 'FailedMetadataChangeProposal_v1', COORDINATORS),
  kafkaEventTopic: {
    description:
      "topic of events for DataHub's actions; PlatformEvent_v1, or NAME-events with --kafka-versioned-topic NAME",
    argument: 'name',
    roles: COORDINATORS,
    schema: kafkaName.optional(),
  },
  noKafkaEvents: { description: "publish no events for DataHub's actions", roles: COORDINATORS, schema: toggle },
  kafkaVersionedTopic: topic('changes to versioned aspects', 'MetadataChangeLog_Versioned_v1', EVERY_SERVER),
  kafkaTimeseriesTopic: topic('changes to timeseries aspects', 'MetadataChangeLog_Timeseries_v1', EVERY_SERVER),
  kafkaStart: {
    description: 'where to start in a topic that this catalog has never read: earliest, or latest to skip its backlog',
    argument: 'place',
    roles: COORDINATORS,
    schema: z.enum(['earliest', 'latest'], 'must be earliest or latest').default('earliest'),
  },
  kafkaPartitions: {
    description: 'partitions of each topic that Cadastre creates',
    argument: 'number',
    roles: COORDINATORS,
    schema: wholeNumber(1, 10_000).default(4),
  },
  kafkaMaxMessageBytes: {
    description: 'largest record to publish whole, and max.message.bytes of each topic that Cadastre creates',
    argument: 'number',
    roles: COORDINATORS,
    schema: wholeNumber(16_384, 64 * MIB).default(5 * MIB),
  },
  kafkaGroup: {
    description: 'start of consumer group names; each catalog on one Kafka cluster needs its own',
    argument: 'name',
    roles: EVERY_SERVER,
    schema: kafkaName.default('cadastre'),
  },
  schemaRegistry: {
    description: 'an existing schema registry to use instead of the built-in one; may hold user:password@',
    argument: 'url',
    roles: COORDINATORS,
    schema: httpUrl.optional(),
  },
} satisfies Record<string, Setting>;
