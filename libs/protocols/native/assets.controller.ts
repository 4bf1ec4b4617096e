import { Profiles } from '#core/catalog';
import { IndexRead } from '#server/http';
import { controller } from './controller.js';

export const AssetsController = controller(
  { profiles: Profiles },
  { 'GET /api/v1/assets/:urn': ({ principal, input }, { profiles }) => profiles.profile(input, principal) },
  { facts: IndexRead('native') },
);
