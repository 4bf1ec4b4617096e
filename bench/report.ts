import type { Figures } from './writes.js';

interface Target {
  readonly key: string;
  /** A ratio has a figure to divide by; one that lists several pairs is the worst of them. */
  readonly pairs: readonly (readonly [ours: string, baseline?: string])[];
  readonly atLeast?: number;
  readonly atMost?: number;
}

const QUERY_TIMES = ['keyReadP95Ms', 'asOfP95Ms', 'searchP95Ms', 'lineageP95Ms'];

const mergedOf = (query: string): [string, string] => [`merged.${query}Ms`, `unmerged.${query}Ms`];

const TARGETS: readonly Target[] = [
  { key: 'searchableVsFloor', pairs: [['searchableRate', 'floorRate']], atLeast: 0.5 },
  { key: 'batchVsFloor', pairs: [['batchRate', 'floorRate']], atLeast: 0.7 },
  { key: 'singleVsEcho', pairs: [['singleRate', 'echoRate']], atLeast: 0.4 },
  { key: 'kafkaVsRest', pairs: [['kafkaRate', 'batchRate']], atLeast: 0.7 },
  { key: 'kafkaWithoutEventsVsRest', pairs: [['kafkaWithoutEventsRate', 'batchRate']] },
  { key: 'unchangedVsFirst', pairs: [['unchangedRate', 'batchRate']], atLeast: 2 },
  { key: 'subscribedVsNone', pairs: [['subscribedRate', 'unsubscribedRate']], atLeast: 0.9 },
  { key: 'rebuildVsFloor', pairs: [['rebuildRate', 'floorRate']], atLeast: 1 },
  { key: 'broadVsOpenSearch', pairs: [['large.broadSearchP50Ms', 'large.openSearchP50Ms']], atMost: 1 },
  { key: 'readDuringIngestVsIdle', pairs: [['readDuringIngestP95Ms', 'keyReadP95Ms']], atMost: 5 },
  { key: 'clientTimeVsNull', pairs: [['clientSeconds', 'nullSeconds']], atMost: 1.05 },
  { key: 'clientVsLite', pairs: [['clientRate', 'liteRate']], atLeast: 2 },
  { key: 'foundVsFloor', pairs: [['foundP50Ms', 'floorOneRowMs']], atMost: 10 },
  { key: 'ingestAt10x', pairs: [['large.batchRate', 'batchRate']], atLeast: 0.9 },
  { key: 'queryTimeAt10x', pairs: QUERY_TIMES.map((name) => [`large.${name}`, name]), atMost: 1.5 },
  { key: 'askVsSearch', pairs: [['askP95Ms', 'searchBesideAskP50Ms']], atMost: 2 },
  { key: 'mergedSearch', pairs: [mergedOf('selectiveSearch'), mergedOf('broadSearch')], atMost: 1.3 },
  { key: 'mergedImpact', pairs: [mergedOf('impact'), mergedOf('lineage')], atMost: 1.3 },
  { key: 'eventsVsGoal', pairs: [['eventRate', 'eventGoal']], atLeast: 1 },
  {
    key: 'eventMemory',
    pairs: ['coordinatorMb', 'brokerMb'].map((name) => [`late.${name}`, `early.${name}`]),
    atMost: 1.2,
  },
  { key: 'mirrorPeakMb', pairs: [['large.mirrorPeakMb'], ['large.comparePeakMb']], atMost: 250 },
  { key: 'serveIdleMb', pairs: [['serveIdleMb']], atMost: 450 },
  { key: 'appPeakMb', pairs: [['large.coordinatorPeakMb'], ['large.brokerPeakMb']], atMost: 500 },
  ...['searchable', 'batch', 'rebuild'].map((load): Target => ({
    key: `${load}CpuSeconds`,
    pairs: [[`${load}CpuSeconds`]],
  })),
];

const round = (value: number): number => Number(value.toPrecision(3));

/** A target whose figures were left out with `--only` comes out as NaN. */
function resultOf({ pairs }: Target, figures: Figures): { value: number; from: string } {
  const results = pairs.map((names) => {
    const [ours = NaN, baseline = 1] = names.map((name) => figures[name ?? ''] ?? NaN);
    return {
      value: ours / baseline,
      from: names.map((name) => `${name} ${round(figures[name ?? ''] ?? NaN)}`).join(' / '),
    };
  });
  return results.reduce((worst, each) => (each.value > worst.value ? each : worst));
}

export function asJson(figures: Figures): string {
  const entries = TARGETS.map((target) => [target.key, round(resultOf(target, figures).value)] as const);
  return JSON.stringify(Object.fromEntries(entries.filter(([, value]) => !Number.isNaN(value))));
}

export function asText(figures: Figures): string {
  const targets = TARGETS.map((target) => {
    const { key, atLeast = -Infinity, atMost = Infinity } = target;
    const { value, from } = resultOf(target, figures);
    if (Number.isNaN(value)) return `${key.padEnd(24)}not measured`;
    const bound = target.atMost ? `<= ${atMost}` : target.atLeast && `>= ${atLeast}`;
    const verdict = bound ? `${value >= atLeast && value <= atMost ? 'meets' : 'MISSES'} ${bound}` : '';
    return `${key.padEnd(24)}${String(round(value)).padEnd(8)}${verdict.padEnd(16)}${from}`;
  });
  return [...targets, '', ...Object.entries(figures).map(([name, value]) => `${name.padEnd(35)} ${round(value)}`)].join(
    '\n',
  );
}
