const MIB = 1024 * 1024;

export const LIMITS = {
  /** With an aspect name and a point id, this still fits one Postgres index entry. */
  urnBytes: 2048,
  runIdBytes: 1024,
  aspectBytes: 16 * MIB,
  /** Of the record of who states what in one aspect, which holds the values that others stand over. */
  sourcesBytes: 64 * MIB,
  requestBytes: 32 * MIB,
  /** Small patches of one large aspect each log the whole of it. */
  loggedBytesPerRequest: 128 * MIB,
  proposalsPerRequest: 10_000,
  /** Of one batch of Kafka records, decompressed. */
  kafkaBatchBytes: 64 * MIB,
  kafkaBatchRecords: 100_000,
  /** How much a stored rejection keeps of its record, and of its proposal. */
  rejectedBytes: 64 * 1024,
  /** A hold on trims outlives its export, rebuild or verify by this long if that process dies. */
  readerHoldMs: 60_000,
  /** One that reads nothing for this long stops renewing its hold. */
  stalledReaderMs: 600_000,
  /** Of one CSV export or import, as text. */
  sheetBytes: 64 * MIB,
  sheetRows: 200_000,
  jsonDepth: 128,
  /** Of a search's text. Past the first two, DataHub's routes refuse it, and native search ignores the rest. */
  queryCharacters: 4096,
  queryWords: 32,
  queryClauses: 100,
  queryDepth: 10,
  /** Different ones in a question, leaving out those such as "the". */
  questionWords: 64,
  answers: 100,
  /** On one broker. */
  waitingQueries: 256,
  /** In one aspect. Only an entry with several upstreams and several downstreams states more edges than it names columns. */
  manyToManyColumnEdges: 100_000,
  /** In one reply. */
  lineageEdges: 500_000,
  /** In an asset's profile. */
  assertionsPerName: 1000,
  /** Items that a patch goes over again, beyond reading itself and the stored value once. */
  patchSteps: 5_000_000,
  /** Levels of domains, glossary nodes, containers or documents. Each may cost a commit a read of the database. */
  hierarchyDepth: 100,
  sideEffectDepth: 8,
  pluginHookMs: 2000,
  subscriptions: 1000,
  /** That a new subscription's filter may choose. */
  watchedAssets: 100_000,
  /** In one reply, and that a person's alerts are picked from. */
  recentAlarms: 1000,
} as const;
