import { z } from 'zod';
import { text, type Routes } from './route.js';

export const SIGN_IN_ROUTES = {
  'POST /api/v1/sign-in': {
    id: 'signIn',
    summary: 'Add the caller to the catalog as a user, if they are not in it',
    reply: z.object({ actor: text }),
  },
} as const satisfies Routes;
