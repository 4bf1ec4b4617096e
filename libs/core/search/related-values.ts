import { Failure } from '#base/errors';
import { appendTo } from '#base/multimap';
import { assetOf } from '#base/urn';
import { VERDICTS } from '#core/catalog';
import { URN, type RelatedField } from '#core/indexing';
import { checksByName } from './check-outcomes.js';
import { columnEntityLabels, columnsOf, havingField, isOnColumns } from './column-entities.js';
import { candidatesOf, predicateOf, type Check } from './conditions.js';
import { matching, MAX_KEYS, NOT_REMOVED, urnIn, type Hits } from './hits.js';
import { EVERYTHING, valueKey } from './keys.js';
import { allOf, type Match } from './match.js';
import { perQuery } from './per-query.js';
import { ofTypes } from './references.js';
import type { PointLeaf, Session } from './session.js';

// Some values of a field are stated by other entities, or by points. They are found when a query asks, among what its caller may
// read. So they tell nothing of the rest, and a new assertion result or a changed product rewrites no table's document.

/** By URN. */
export type RelatedValues = ReadonlyMap<string, readonly string[]>;

/** A finder may leave out the values that fail the check, and those of other entities than the hits. */
export interface Need {
  readonly check?: Check;
  readonly among?: { readonly hits: Hits; readonly total: number };
}

type Finder = (session: Session, need: Need) => RelatedValues;

const STATUSES = new Map([
  ['SUCCESS', 'PASSING'],
  ['FAILURE', 'FAILING'],
]);

const failingAssertions: Finder = (session) => {
  const failing = [...assertionStatuses(session, null)].filter(([, status]) => status === 'FAILING');
  return inverted(
    assertees(
      session,
      failing.map(([urn]) => urn),
    ),
  );
};

const activeIncidents: Finder = (session) => {
  const active = session.documents(live('incident', valueKey('state', 'ACTIVE')));
  return inverted(new Map(active.map((fields) => [fields.get(URN)?.[0] ?? '', fields.get('entities') ?? []])));
};

const FINDERS: Record<RelatedField, Finder> = {
  dataProduct(session, { check }) {
    const holds = check ? predicateOf(check) : () => true;
    const products = session.urns(live('dataProduct')).filter((urn) => holds([urn]));
    return inverted(session.targetsOf(products, 'DataProductContains'));
  },
  failingAssertions,
  hasFailingAssertions: flagOf(failingAssertions),
  activeIncidents,
  hasActiveIncidents: flagOf(activeIncidents),
  assertionStatus: (session) => mapValues(assertionStatuses(session, null), (status) => [status]),
  entity: (session) => assertees(session, session.urns(matching(ofTypes(['assertion'])))),
  failedChecks: (session, { check }) => checksByName(session, 'failed', check),
  erroredChecks: (session, { check }) => checksByName(session, 'errored', check),
  fieldTags: ofColumns('tags'),
  hasTags: flagOf(ofColumns('tags')),
  fieldGlossaryTerms: ofColumns('glossaryTerms'),
  hasGlossaryTerms: flagOf(ofColumns('glossaryTerms')),
};

/** Nothing if documents hold all the values of the field. */
export function relatedValues(session: Session, field: string, need: Need = {}): RelatedValues | undefined {
  if (Object.hasOwn(FINDERS, field)) return FINDERS[field as RelatedField](session, need);
  const leaves = session.schema.pointFields.get(field);
  if (!leaves) return undefined;
  const values = new Map<string, string[]>();
  for (const leaf of leaves) {
    for (const [urn, value] of latestValues(session, matching(ofTypes([leaf.entityType])), { ...leaf, parts: 'whole' }))
      appendTo(values, urn, leaf.isFlag ? 'true' : value);
  }
  return values;
}

const assertionStatuses = perQuery((session: Session, _: null): Map<string, string> => {
  const results = latestValues(session, live('assertion'), { ...runLeaf('result', 'type'), preferred: VERDICTS });
  return mapValues(results, (result) => STATUSES.get(result) ?? result);
});

/** What each assertion checks: as its definition says, or else as its latest run does. */
function assertees(session: Session, urns: readonly string[]): RelatedValues {
  const defined = session.targetsOf(urns, 'Asserts');
  const rest = { match: EVERYTHING, conditions: [urnIn(urns.filter((urn) => !defined.has(urn)))] };
  const run = latestValues(session, rest, runLeaf('asserteeUrn'));
  return new Map([
    ...mapValues(defined, (targets) => [...new Set(targets.map(assetOf))]),
    ...mapValues(run, (urn) => [urn]),
  ]);
}

function runLeaf(...path: string[]): PointLeaf {
  return { entityType: 'assertion', aspectName: 'assertionRunEvent', path, parts: 'any' };
}

function ofColumns(name: string): Finder {
  return (session, { check, among }) => {
    if (!isOnColumns(session, name)) return new Map();
    const field = session.schema.fields.get(name);
    const narrows = field && check && check.values.length <= MAX_KEYS;
    const wanted = narrows ? candidatesOf(session.schema, { ...check, field }).match : EVERYTHING;
    const hasFewerTables = among && session.exceeds(matching(havingField(name)), among.total);
    const columns = hasFewerTables ? columnsOf(namesOf(session, among.hits)) : matching(wanted);
    const byTable = columnEntityLabels(session, name, columns);
    return mapValues(byTable, (columns) => [...new Set(columns.map(({ label }) => label))]);
  };
}

function flagOf(find: Finder): Finder {
  return (session, need) =>
    mapValues(find(session, { among: need.among }), (values) => (values.length > 0 ? ['true'] : []));
}

function live(entityType: string, match: Match = EVERYTHING): Hits {
  return { match: allOf([ofTypes([entityType]), match]), conditions: [NOT_REMOVED] };
}

function latestValues(session: Session, entities: Hits, leaf: PointLeaf): Map<string, string> {
  if (session.schema.isMutated(leaf.entityType, leaf.aspectName))
    throw new Failure(
      'unsupported',
      `a search cannot use ${leaf.aspectName}, because a mutator may change how it reads`,
    );
  return session.latestValues(entities, leaf);
}

/** An asset has several. */
function namesOf(session: Session, hits: Hits): string[] {
  return session.documents(hits, { only: [] }).flatMap((fields) => fields.get(URN) ?? []);
}

function inverted(targets: RelatedValues): RelatedValues {
  const sources = new Map<string, string[]>();
  for (const [source, own] of targets) for (const target of new Set(own)) appendTo(sources, target, source);
  return sources;
}

function mapValues<From, To>(map: ReadonlyMap<string, From>, change: (value: From) => To): Map<string, To> {
  return new Map([...map].map(([key, value]) => [key, change(value)]));
}
