import { z } from 'zod';
import { LIMITS } from '#base/errors';
import { parseIsoTime } from '#base/time';

// Only what is mapped is declared. Parsing drops the rest, so no other facet can reach the log.

const TIME =
  /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d)?)(?:[.,](\d+))?\s?(?:Z|([+-]\d\d):?(\d\d)?)?(?:\[[\w/+-]+\])?$/i;

/** Epoch milliseconds, with microseconds as a fraction. A time without a zone is UTC. */
function instantOf(text: string): number {
  const [, day, clock, fraction = '', hours = '+00', minutes = '00'] = TIME.exec(text) ?? [];
  return parseIsoTime(`${day}T${clock}${hours}:${minutes}`) + Number(fraction.padEnd(6, '0').slice(0, 6)) / 1000;
}

const instant = z.string().transform(instantOf).pipe(z.number('must be an ISO time such as 2026-01-02T03:04:05Z'));

/** Producers write null for what they lack. */
function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return schema
    .nullish()
    .transform((value) => value ?? undefined)
    .optional();
}

function listOf<Schema extends z.ZodType>(item: Schema): z.ZodType<z.output<Schema>[]> {
  return z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
}

/** A facet that `_deleted` removes is read as null. */
function facet<Schema extends z.ZodType>(
  schema: Schema,
): z.ZodOptional<z.ZodType<z.output<Schema> | null | undefined>> {
  const isDeleted = (sent: unknown): boolean => (sent as { _deleted?: unknown } | null)?._deleted === true;
  return z.preprocess((sent) => (isDeleted(sent) ? null : (sent ?? undefined)), schema.nullish()).optional();
}

const text = maybe(z.string());
const name = z
  .string()
  .refine(
    (sent) => Buffer.byteLength(sent) <= LIMITS.urnBytes,
    `is over the limit of ${LIMITS.urnBytes} bytes for a URN`,
  )
  .refine((sent) => sent.trim() !== '', 'must not be empty')
  .refine((sent) => !sent.includes('\0') && sent.isWellFormed(), 'must not hold a NUL or half a surrogate pair');
const number = maybe(z.union([z.number(), z.bigint()], 'must be a number').transform(Number));
const runId = name.refine((id) => id.length <= 200, 'must be at most 200 characters');
const named = { namespace: name, name };

export interface Field {
  readonly name: string;
  readonly type?: string;
  readonly description?: string;
  readonly fields: readonly Field[];
}
const field: z.ZodType<Field> = z.object({
  name: z.string(),
  type: text,
  description: text,
  fields: listOf(z.lazy(() => field)),
});

const transformations = listOf(z.object({ type: text, subtype: text }));
const inputField = z.object({ ...named, field: z.string(), transformations });
const lineageInput = z.object({ type: text, namespace: maybe(name), name: maybe(name), field: text, transformations });
const exactLineage = {
  inputs: maybe(z.array(lineageInput)),
  fields: maybe(z.record(z.string(), z.object({ inputs: listOf(lineageInput) }))),
};

const describing = {
  documentation: facet(z.object({ description: text })),
  ownership: facet(z.object({ owners: listOf(z.object({ name: z.string(), type: text })) })),
  tags: facet(z.object({ tags: listOf(z.object({ key: z.string(), value: text, field: text })) })),
};

const assertion = z.object({
  assertion: z.string(),
  success: z.boolean(),
  status: text,
  column: text,
  name: text,
  expected: text,
  actual: text,
});
const columnMetrics = z.object({
  nullCount: number,
  distinctCount: number,
  count: number,
  sum: number,
  min: number,
  max: number,
  quantiles: maybe(z.record(z.string(), number)),
});
const measuring = {
  dataQualityAssertions: facet(z.object({ assertions: listOf(assertion) })),
  dataQualityMetrics: facet(
    z.object({ rowCount: number, bytes: number, columnMetrics: maybe(z.record(z.string(), columnMetrics)) }),
  ),
  outputStatistics: facet(z.object({ rowCount: number, size: number })),
};

const dataset = z.object({
  ...named,
  facets: maybe(
    z.object({
      ...describing,
      ...measuring,
      schema: facet(z.object({ fields: listOf(field) })),
      symlinks: facet(z.object({ identifiers: listOf(z.object({ namespace: z.string(), name, type: text })) })),
      catalog: facet(z.object({ framework: text })),
      columnLineage: facet(
        z.object({
          fields: maybe(z.record(z.string(), z.object({ inputFields: listOf(inputField), transformationType: text }))),
          dataset: listOf(inputField),
        }),
      ),
      lineage: facet(z.object(exactLineage)),
      lifecycleStateChange: facet(
        z.object({
          lifecycleStateChange: z.string().toUpperCase(),
          previousIdentifier: maybe(z.object(named)),
        }),
      ),
    }),
  ),
  inputFacets: maybe(z.object(measuring)),
  outputFacets: maybe(z.object(measuring)),
});

const parent = facet(
  z.object({
    run: z.object({ runId }),
    job: z.object({ name }),
    root: maybe(z.object({ job: maybe(z.object({ name: text })) })),
  }),
);

const run = z.object({
  runId,
  facets: maybe(
    z.object({
      parent,
      /** What Airflow called it at first. */
      parentRun: parent,
      processing_engine: facet(z.object({ name: text })),
      nominalTime: facet(z.object({ nominalStartTime: text, nominalEndTime: text })),
      errorMessage: facet(z.object({ message: text })),
    }),
  ),
});

const job = z.object({
  ...named,
  facets: maybe(
    z.object({
      ...describing,
      jobType: facet(
        z.object({
          integration: text,
          jobType: text,
          processingType: text,
          emissionPattern: maybe(z.object({ eventContentMode: text })),
        }),
      ),
      sql: facet(z.object({ query: text })),
      lineage: facet(
        z.object({
          entries: listOf(z.object({ type: text, namespace: maybe(name), name: maybe(name), ...exactLineage })),
        }),
      ),
    }),
  ),
});

export const EVENT_TYPES = ['START', 'RUNNING', 'COMPLETE', 'FAIL', 'ABORT', 'OTHER'] as const;

export const eventSchema = z.object({
  eventTime: instant,
  producer: z.string(),
  eventType: maybe(z.string().toUpperCase().pipe(z.enum(EVENT_TYPES))),
  run: maybe(run),
  job: maybe(job),
  inputs: listOf(dataset),
  outputs: listOf(dataset),
  dataset: maybe(dataset),
});

export type Event = z.output<typeof eventSchema>;
export type Job = z.output<typeof job>;
export type Dataset = z.output<typeof dataset>;
export type DatasetFacets = NonNullable<Dataset['facets']>;
export type Describing = Pick<DatasetFacets, keyof typeof describing>;
export type Measuring = Pick<DatasetFacets, keyof typeof measuring>;
export type LineageInput = z.output<typeof lineageInput>;
export type ExactLineage = NonNullable<DatasetFacets['lineage']>;
