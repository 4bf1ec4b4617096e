import { z } from 'zod';
import { COORDINATORS, durationMs, httpUrl, type Setting } from './setting.js';

const host = z
  .string()
  .trim()
  .toLowerCase()
  .regex(
    /^((\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])(:[1-9]\d{0,4})?$/,
    'must be a host such as hooks.slack.com, *.logic.azure.com or 127.0.0.1:9000, without a scheme or path',
  );

export const webhookSettings = {
  webhookAllow: {
    description: 'host that subscriptions may call, as host, host:port or *.domain; without it they are off',
    argument: 'host',
    repeatable: true,
    roles: COORDINATORS,
    schema: z.array(host).default([]),
  },
  webhookGather: {
    description: 'how long a run must have written nothing before its changes are delivered',
    argument: 'duration',
    roles: COORDINATORS,
    schema: durationMs.prefault('5s'),
  },
  webhookTimeout: {
    description: 'how long a receiver may take to answer',
    argument: 'duration',
    roles: COORDINATORS,
    schema: durationMs.refine((ms) => ms <= 300_000, 'must be at most 5m').prefault('15s'),
  },
  broker: {
    description: 'broker that is asked what subscriptions match and what a change reaches; it gets --token',
    argument: 'url',
    repeatable: true,
    roles: ['coordinator'],
    schema: z.array(httpUrl).default([]),
  },
} satisfies Record<string, Setting>;
