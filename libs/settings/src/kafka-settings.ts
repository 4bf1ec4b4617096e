import { z } from 'zod';
import { EVERY_SERVER, type Setting } from './setting.js';

export const kafkaSettings = {
  kafka: {
    description: 'Kafka brokers, as host:port separated by commas',
    argument: 'hosts',
    roles: EVERY_SERVER,
    schema: z.string().optional(),
  },
} satisfies Record<string, Setting>;
