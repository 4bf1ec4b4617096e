import { narrowed, type PageInput, type Unset } from '../inputs.js';
import type { EntityRef, Reads } from '../reads.js';
import type { SearchInput } from '../search-fields.js';
import { field, inAspect, refer, referAll, stored, type Layer } from './layer.js';
import { listOf, NEWEST_FIRST, PAGE } from './searches.js';

type IncidentArgs = PageInput & Unset<{ state: string; stage: string; priority: string; assigneeUrns: string[] }>;

/** A stored priority is a place in this list. */
export const PRIORITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'];

const DEFAULT_INCIDENTS = 20;
const INCIDENTS = field(
  'EntityIncidentsResult',
  incidentsOf,
  'state: IncidentState, stage: IncidentStage, priority: IncidentPriority, assigneeUrns: [String!], start: Int, count: Int',
);

export const incidents: Layer = {
  types: `
    enum IncidentPriority { ${PRIORITIES.join(' ')} }
    "Newest first."
    type EntityIncidentsResult { ${PAGE}, incidents: [Incident] }
  `,
  entityFields: ({ aspects }) => ({ incidents: aspects.has('deprecation') ? INCIDENTS : undefined }),
  fields: {
    Incident: {
      incidentType: inAspect('IncidentType', 'incidentInfo.type'),
      customType: inAspect('String', 'incidentInfo.customType'),
      title: inAspect('String', 'incidentInfo.title'),
      description: inAspect('String', 'incidentInfo.description'),
      status: inAspect('IncidentStatus', 'incidentInfo.status'),
      incidentStatus: 'status',
      priority: inAspect('IncidentPriority', 'incidentInfo.priority', (at: number) => PRIORITIES[at]),
      assignees: inAspect('[Entity]', 'incidentInfo.assignees', (all: { actor: string }[]) =>
        all.map(({ actor }) => refer(actor)),
      ),
      entity: inAspect('Entity', 'incidentInfo.entities', (urns: string[]) => referAll(urns)[0]),
      source: inAspect('IncidentSource', 'incidentInfo.source'),
      startedAt: inAspect('Long', 'incidentInfo.startedAt'),
      created: inAspect('AuditStamp', 'incidentInfo.created'),
    },
    IncidentSource: { source: stored('Entity', 'sourceUrn', refer) },
  },
};

function incidentsOf({ urn }: EntityRef, args: IncidentArgs, reads: Reads): Promise<object> {
  const { start, count, state, stage, assigneeUrns: assignees } = args;
  const priority = args.priority && String(PRIORITIES.indexOf(args.priority));
  const input = narrowed<SearchInput>(
    { start, count: count ?? DEFAULT_INCIDENTS },
    { entities: urn, state, stage, priority, assignees },
  );
  return listOf('incident', 'incidents', input, reads, { sort: NEWEST_FIRST });
}
