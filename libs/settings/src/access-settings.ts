import { z } from 'zod';
import { EVERY_SERVER, toggle, type Setting } from './setting.js';

export const accessSettings = {
  auth: {
    description: 'file of principals and roles',
    argument: 'file',
    roles: EVERY_SERVER,
    schema: z.string().optional(),
  },
  noAuth: { description: 'allow an address other than loopback without --auth', roles: EVERY_SERVER, schema: toggle },
} satisfies Record<string, Setting>;
