import { z } from 'zod';
import { KEEPS } from '#core/events';
import {
  COORDINATORS,
  durationMs,
  EVERY_SERVER,
  httpUrl,
  optionalText,
  toggle,
  wholeNumber,
  type Setting,
} from './setting.js';

export const serverSettings = {
  port: {
    description: 'port to listen on; 0 picks a free one',
    argument: 'number',
    roles: EVERY_SERVER,
    schema: wholeNumber(0, 65535).default(8080),
  },
  host: {
    description: 'address to listen on',
    argument: 'address',
    roles: EVERY_SERVER,
    schema: z.string().default('127.0.0.1'),
  },
  tlsCert: optionalText('PEM certificate, followed by its chain; with it the server speaks HTTPS only', 'file'),
  tlsKey: optionalText('PEM private key of --tls-cert', 'file'),
  data: {
    description: 'folder for the embedded database and the replica',
    argument: 'dir',
    roles: EVERY_SERVER,
    schema: z.string().default('./.cadastre'),
  },
  databaseUrl: {
    description: 'Postgres to hold the log, instead of the embedded database',
    argument: 'url',
    roles: COORDINATORS,
    schema: z
      .string()
      .regex(/^postgres(ql)?:\/\//, 'must be a postgres:// URL')
      .optional(),
  },
  databaseTimeout: {
    description: 'how long the database may take to answer a statement; 30s if not given',
    argument: 'duration',
    roles: COORDINATORS,
    schema: durationMs.refine((ms) => ms <= 86_400_000, 'must be at most 1d').optional(),
  },
  models: {
    description: 'folder of custom models and plugins',
    argument: 'dir',
    repeatable: true,
    roles: EVERY_SERVER,
    schema: z.array(z.string()).default([]),
  },
  demo: {
    description: 'load the example company into a data folder of its own; with --auth, it is written with --token',
    roles: ['serve'],
    schema: toggle,
  },
  coordinator: {
    description: 'the coordinator to follow and forward to',
    argument: 'url',
    roles: ['broker'],
    schema: httpUrl.optional(),
  },
  follow: {
    description: 'how changes arrive: kafka (the default with --kafka), poll (the default without) or push',
    argument: 'way',
    roles: ['broker'],
    schema: z.enum(['kafka', 'poll', 'push'], 'must be kafka, poll or push').optional(),
  },
  token: optionalText('token with which this server authenticates to other Cadastre servers', 'token'),
  keep: {
    description:
      "what a run's UPSERT leaves standing: edits, sources or nothing; as last logged, or edits, if not given",
    argument: 'what',
    roles: COORDINATORS,
    schema: z.enum(KEEPS, 'must be edits, sources or nothing').optional(),
  },
  retention: {
    description: 'trim history older than this, such as 90d; without it all is kept',
    argument: 'duration',
    roles: COORDINATORS,
    schema: durationMs.optional(),
  },
  subscriberTimeout: {
    description: 'how long a Kafka relay or table push holds trims back after the last coordinator that had it stops',
    argument: 'duration',
    roles: COORDINATORS,
    schema: durationMs.prefault('1h'),
  },
  queryTimeout: {
    description: 'how long a search, lineage walk, scroll or GraphQL request may take',
    argument: 'duration',
    roles: ['serve', 'broker'],
    schema: durationMs.refine((ms) => ms <= 86_400_000, 'must be at most 1d').prefault('30s'),
  },
  embeddings: {
    description: 'answer questions by meaning too, with this model: a name on the Hugging Face hub, or a folder',
    argument: 'model',
    roles: ['serve', 'broker'],
    schema: z.string().min(1, 'must not be empty').optional(),
  },
  agentWrites: {
    description: "let the agent server's tools edit, as far as the caller may",
    roles: ['serve', 'broker'],
    schema: toggle,
  },
  logLevel: {
    description: 'debug, info, warn or error',
    argument: 'level',
    roles: EVERY_SERVER,
    schema: z.enum(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error').default('info'),
  },
} satisfies Record<string, Setting>;
