import { z } from 'zod';
import { COORDINATORS, httpUrl, type Setting } from './setting.js';

export const tableSettings = {
  pushTo: {
    description: 'broker to push every change to',
    argument: 'url',
    repeatable: true,
    roles: COORDINATORS,
    schema: z.array(httpUrl).default([]),
  },
} satisfies Record<string, Setting>;
