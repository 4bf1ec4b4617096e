import { SignIns } from '#core/catalog';
import { controller } from './controller.js';

export const SignInController = controller(
  { signIns: SignIns },
  {
    async 'POST /api/v1/sign-in'({ principal }, { signIns }) {
      await signIns.record(principal);
      return { actor: principal.actor };
    },
  },
);
