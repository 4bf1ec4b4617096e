import { z } from 'zod';
import { kafkaName } from './kafka-settings.js';
import { COORDINATORS, durationMs, type Setting } from './setting.js';

export const openlineageSettings = {
  openlineage: {
    description: "YAML file that maps OpenLineage's namespaces to platforms, instances and environments",
    argument: 'file',
    roles: COORDINATORS,
    schema: z.string().optional(),
  },
  kafkaOpenlineageTopic: {
    description: 'topic to read OpenLineage events from',
    argument: 'name',
    roles: COORDINATORS,
    schema: kafkaName.optional(),
  },
  runRetention: {
    description: 'remove job runs that no OpenLineage event has changed for this long',
    argument: 'duration',
    roles: COORDINATORS,
    schema: durationMs.prefault('30d'),
  },
} satisfies Record<string, Setting>;
