import { randomUUID } from 'node:crypto';
import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { Unset } from '../../inputs.js';
import { PRIORITIES } from '../incidents.js';
import type { Layer } from '../layer.js';
import { mapOf, mutation, withInput, type Edit, type Entries } from './edit.js';
import { entitiesOf, refsTo } from './resource.js';

type OperationInput = { urn: string } & Unset<{
  partition: string;
  timestampMillis: number;
  customProperties: Entries;
}>;

type IncidentInput = { type: string } & Unset<{
  customType: string;
  resourceUrn: string;
  resourceUrns: string[];
  priority: string;
  assigneeUrns: string[];
  source: JsonObject;
  status: JsonObject;
}>;

/** What has happened to an asset: operations and incidents. */
export const events: Layer = {
  types: `
    input ReportOperationInput {
      urn: String!, operationType: OperationType!, customOperationType: String, sourceType: OperationSourceType!
      partition: String, numAffectedRows: Long, customProperties: [StringMapEntryInput!]
      "When the data changed. Without it, now." timestampMillis: Long
    }
    input IncidentStatusInput { state: IncidentState!, stage: IncidentStage, message: String }
    input IncidentSourceInput { type: IncidentSourceType! }
    input RaiseIncidentInput {
      type: IncidentType!, customType: String, title: String, description: String, resourceUrn: String, resourceUrns: [String!]
      priority: IncidentPriority, assigneeUrns: [String!], startedAt: Long, source: IncidentSourceInput, status: IncidentStatusInput
    }
  `,
  fields: {
    Mutation: {
      reportOperation: withInput('ReportOperationInput', reportOperation, 'String'),
      raiseIncident: withInput('RaiseIncidentInput', raiseIncident, 'String'),
      updateIncidentStatus: mutation('Boolean', 'urn: String!, input: IncidentStatusInput!', updateStatus),
    },
  },
};

/** A point is known by its time, so each report gets an id: two that come in one millisecond are both kept. */
function reportOperation(
  { urn, partition, timestampMillis, customProperties, ...same }: OperationInput,
  edit: Edit,
): void {
  const { time, actor } = edit.stamp;
  edit.put(edit.target(urn, 'dataset'), 'operation', {
    ...same,
    actor,
    timestampMillis: time,
    lastUpdatedTimestamp: timestampMillis ?? time,
    messageId: randomUUID(),
    customProperties: mapOf(customProperties),
    partitionSpec: partition == null ? undefined : { type: 'PARTITION', partition },
  });
}

async function raiseIncident(input: IncidentInput, edit: Edit): Promise<string> {
  const { resourceUrn, resourceUrns, priority, assigneeUrns, source, status, ...same } = input;
  const entities = [...new Set(await entitiesOf(refsTo([resourceUrn ?? [], resourceUrns ?? []].flat()), edit))];
  if (entities.length === 0) throw new Failure('invalid', 'resourceUrn or resourceUrns: an incident needs an asset');
  if (input.type === 'CUSTOM' && !input.customType)
    throw new Failure('invalid', 'customType: an incident of the type CUSTOM needs one');
  const assignees =
    assigneeUrns && (await edit.existing(assigneeUrns)).map((actor) => ({ actor, assignedAt: edit.stamp }));
  return edit.create('incident', null, {
    incidentInfo: {
      ...same,
      entities,
      assignees,
      priority: priority && PRIORITIES.indexOf(priority),
      source: source ?? { type: 'MANUAL' },
      status: { state: 'ACTIVE', ...status, lastUpdated: edit.stamp },
      created: edit.stamp,
    },
  });
}

function updateStatus({ urn, input }: { urn: string; input: JsonObject }, edit: Edit): void {
  edit.set(edit.target(urn, 'incident'), 'incidentInfo', { status: { ...input, lastUpdated: edit.stamp } });
}
