import { groupBy } from '#base/multimap';
import { MAX_PAGE_SIZE } from '#core/api';
import { criterionOf, type Edge } from '#core/catalog';
import type { EntityRef, Reads } from '../reads.js';
import { findAll } from '../search-fields.js';
import { field, type Layer } from './layer.js';

interface Health {
  readonly type: 'ASSERTIONS' | 'INCIDENTS';
  readonly status: 'PASS' | 'WARN' | 'FAIL';
  readonly message: string;
  readonly causes: readonly string[];
}

/** Of an entity that is unknown or hidden, nobody can say that it is well. */
const HEALTH = field('[Health!]', async (entity: EntityRef, _args, reads) => {
  const [summary, found] = await Promise.all([reads.summary(entity), reads.batched(healthOf, entity.urn)]);
  return summary ? found : null;
});

export const health: Layer = {
  types: `
    enum HealthStatusType { ASSERTIONS INCIDENTS }
    enum HealthStatus { PASS WARN FAIL }
    "That of assertions is there once one has a result. It is WARN if none fails and some could not be run."
    type Health { type: HealthStatusType, status: HealthStatus, message: String, causes: [String!] }
  `,
  entityFields: ({ aspects }) => ({ health: aspects.has('deprecation') ? HEALTH : undefined }),
};

/** A few queries for a whole page of entities. */
async function healthOf(urns: readonly string[], reads: Reads): Promise<Health[][]> {
  const edges = await edgesTo(urns, reads);
  const having = (name: string, searchField: string, value: string): Promise<Set<string>> | Set<string> => {
    const sources = edges.filter((edge) => edge.name === name).map(({ source }) => source);
    const filter = [[criterionOf({ field: searchField, value })]];
    return sources.length === 0 ? new Set() : findAll({ urns: [...new Set(sources)], filter }, reads);
  };
  const active = await having('IncidentOn', 'state', 'ACTIVE');
  const failing = await having('Asserts', 'assertionStatus', 'FAILING');
  const broken = await having('Asserts', 'assertionStatus', 'ERROR');
  const passing = await having('Asserts', 'assertionStatus', 'PASSING');

  const byTarget = groupBy(edges, ({ target }) => target);
  return urns.map((urn) => {
    const own = (byTarget.get(urn) ?? []).map(({ source }) => source);
    const among = (found: ReadonlySet<string>): string[] => own.filter((source) => found.has(source));
    return [incidentHealth(among(active)), ...assertionHealth(among(failing), among(broken), among(passing))];
  });
}

function incidentHealth(causes: readonly string[]): Health {
  const message = `${causes.length || 'No'} active ${causes.length === 1 ? 'incident' : 'incidents'}`;
  return { type: 'INCIDENTS', status: causes.length > 0 ? 'FAIL' : 'PASS', message, causes };
}

function assertionHealth(failing: readonly string[], broken: readonly string[], passing: readonly string[]): Health[] {
  const causes = [...failing, ...broken];
  if (causes.length + passing.length === 0) return [];
  const status = failing.length > 0 ? 'FAIL' : broken.length > 0 ? 'WARN' : 'PASS';
  const message = `Assertions: ${failing.length} failing, ${broken.length} in error, ${passing.length} passing`;
  return [{ type: 'ASSERTIONS', status, message, causes }];
}

async function edgesTo(targets: readonly string[], reads: Reads): Promise<Edge[]> {
  const edges: Edge[] = [];
  let cursor: string | undefined;
  do {
    const query = { names: ['Asserts', 'IncidentOn'], targets, limit: MAX_PAGE_SIZE, cursor };
    const page = await reads.query(({ graph }) => graph.scrollEdges(query, reads.principal));
    reads.budget.spend(page.edges.length);
    edges.push(...page.edges);
    cursor = page.cursor;
  } while (cursor);
  return edges;
}
