import { Pipelines } from '#core/catalog';
import { controller } from './controller.js';

export const PipelinesController = controller(
  { pipelines: Pipelines },
  {
    'GET /api/v1/pipelines/:name/entities': ({ principal, input }, { pipelines }) =>
      pipelines.entities(principal, input),
  },
);
