import { z } from 'zod';
import { COORDINATORS, EVERY_SERVER, httpUrl, type Setting } from './setting.js';

export const tableSettings = {
  pushTo: {
    description: 'broker to push every change to',
    argument: 'url',
    repeatable: true,
    roles: COORDINATORS,
    schema: z.array(httpUrl).default([]),
  },
  pushTablesTo: {
    description: "server to push table changes to, as Druid's deltas",
    argument: 'url',
    repeatable: true,
    roles: COORDINATORS,
    schema: z.array(httpUrl).default([]),
  },
  tableFormat: {
    description: 'what a read of one table without ?format gives: spec, or metadata as shipped Druid does',
    argument: 'format',
    roles: EVERY_SERVER,
    schema: z.enum(['spec', 'metadata'], 'must be spec or metadata').default('spec'),
  },
} satisfies Record<string, Setting>;
