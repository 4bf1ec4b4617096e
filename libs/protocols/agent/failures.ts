import { memberOf, stringifyJson, type JsonObject } from '#base/json';
import { entityTypeOf, partsOf } from '#base/urn';
import { criterionOf, HAS_VERDICT, type Condition, type Criterion, type Filter, type SortKey } from '#core/catalog';
import { labelOf } from '#core/indexing';
import { cut, row, timeOf } from './reply.js';
import type { Context } from './tool.js';

/** Something that went wrong with an asset. */
export interface Trouble {
  /** The name that it is about. */
  readonly urn: string;
  readonly time: number;
  readonly text: string;
}

export interface Troubles {
  readonly found: readonly Trouble[];
  /** There were more runs, assertions or incidents than `MAX_EXAMINED`. */
  readonly isCut: boolean;
}

export const MAX_EXAMINED = 1000;
/** A run that fails may have begun well before. */
const LONGEST_RUN_MS = 7 * 86_400_000;
const MAX_DETAIL_LENGTH = 400;

const where = (field: string, values: readonly string[], condition: Condition = 'EQUAL', negated = false): Criterion =>
  criterionOf({ field, values, condition, negated });

/** The runs of these jobs and of their flows, and those that write these datasets, that have failed since a time. */
export async function failedRuns(context: Context, names: readonly string[], since: number): Promise<Troubles> {
  const { catalog, principal, model } = context;
  const flows = names.filter((urn) => entityTypeOf(urn) === 'dataJob').map((job) => partsOf(job)[0] ?? '');
  const subjects = [...new Set([...names, ...flows])];
  const mayHaveFailed = [
    where('created', [String(since - LONGEST_RUN_MS)], 'LESS_THAN', true),
    ...(model.aspects.has('runSummary') ? [where('runState', ['SUCCEEDED'], 'EQUAL', true)] : []),
  ];
  const filter = [where('parentTemplate', subjects), where('outputs', names)].map((each) => [each, ...mayHaveFailed]);
  return examine(context, 'dataProcessInstance', filter, [{ field: 'created', descending: true }], async (urn) => {
    const events = await catalog.points(principal, { urn, aspectName: 'dataProcessInstanceRunEvent', start: since });
    const failure = events.find(({ value }) => resultOf(value) === 'FAILURE')?.value;
    if (!failure) return undefined;
    const aspects = await valuesOf(context, urn);
    const job = aspects.get('dataProcessInstanceRelationships')?.parentTemplate;
    const subject = among(subjects, [job, aspects.get('dataProcessInstanceOutput')?.outputs].flat());
    const error = aspects.get('runSummary')?.error;
    const text = row(
      events[0] && resultOf(events[0].value) === 'SUCCESS' ? 'a run failed, and then succeeded' : 'a run failed',
      typeof error === 'string' && cut(error, MAX_DETAIL_LENGTH),
      urn,
    );
    return { urn: subject, time: Number(failure.timestampMillis), text };
  });
}

/** The assertions on these names that have failed since a time, or whose last result, from before it, is a failure. */
export function failedAssertions(context: Context, names: readonly string[], since: number): Promise<Troubles> {
  const { catalog, principal } = context;
  return examine(context, 'assertion', [[where('entity', names)]], [], async (urn) => {
    const query = { urn, aspectName: 'assertionRunEvent', filter: HAS_VERDICT };
    const recent = await catalog.points(principal, { ...query, start: since });
    const runs = recent.length > 0 ? recent : await catalog.points(principal, { ...query, limit: 1 });
    const results = runs.map(({ value }) => value);
    const failures = results.filter((value) => ['FAILURE', 'ERROR'].includes(resultOf(value) ?? ''));
    const [latest, first] = [failures[0], failures.at(-1)];
    if (!latest || !first) return undefined;
    const info = (await valuesOf(context, urn)).get('assertionInfo');
    const rule = [info?.description, info?.type, labelOf(urn)].find((each) => typeof each === 'string') ?? '';
    const { type, ...details } = latest.result as JsonObject;
    const text = row(
      `assertion: ${cut(rule, MAX_DETAIL_LENGTH)}`,
      recent.length > 0
        ? `${resultOf(latest)} in ${failures.length} of ${results.length} checks`
        : 'failed before, and not checked since',
      results[0] === latest ? 'still failing' : 'passes now',
      Object.keys(details).length > 0 && cut(stringifyJson(details), MAX_DETAIL_LENGTH),
    );
    return { urn: among(names, [latest.asserteeUrn]), time: Number(first.timestampMillis), text };
  });
}

export function activeIncidents(context: Context, names: readonly string[]): Promise<Troubles> {
  return examine(context, 'incident', [[where('entities', names), where('state', ['ACTIVE'])]], [], async (urn) => {
    const info = (await valuesOf(context, urn)).get('incidentInfo');
    const title = [info?.title, info?.description, info?.type].find((each) => typeof each === 'string') ?? '';
    const time = Number(info?.startedAt ?? memberOf(info?.created, 'time') ?? 0);
    return {
      urn: among(names, [info?.entities].flat()),
      time,
      text: `active incident: ${cut(title, MAX_DETAIL_LENGTH)}`,
    };
  });
}

export function troubleLine({ urn, time, text }: Trouble, nameOf: (urn: string) => string): string {
  return row(timeOf(time), nameOf(urn), text);
}

async function examine(
  { search, principal }: Context,
  entityType: string,
  filter: Filter,
  sort: readonly SortKey[],
  troubleOf: (urn: string) => Promise<Trouble | undefined>,
): Promise<Troubles> {
  const { total, results } = await search.search(
    { entityTypes: [entityType], filter, sort, limit: MAX_EXAMINED },
    principal,
  );
  const found: Trouble[] = [];
  for (const { urn } of results) {
    principal.signal?.throwIfAborted();
    const trouble = await troubleOf(urn);
    if (trouble) found.push(trouble);
  }
  return { found: found.sort((a, b) => a.time - b.time), isCut: total > results.length };
}

async function valuesOf({ catalog, principal }: Context, urn: string): Promise<Map<string, JsonObject>> {
  return new Map((await catalog.entity(principal, urn)).map(({ aspectName, value }) => [aspectName, value]));
}

function resultOf(event: JsonObject): string | undefined {
  const type = memberOf(event.result, 'type');
  return typeof type === 'string' ? type : undefined;
}

/** A run or an incident may also be about what the caller may not read, so it is told by a name that was asked for. */
function among(names: readonly string[], stated: readonly unknown[]): string {
  return stated.find((urn): urn is string => typeof urn === 'string' && names.includes(urn)) ?? '';
}
