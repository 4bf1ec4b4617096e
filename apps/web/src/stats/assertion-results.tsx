import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { usePoints, type Long } from '../api/timeseries.js';
import { formatTime } from '../ui/time.js';

export interface RunEvent {
  readonly timestampMillis: Long;
  readonly result?: {
    readonly type?: string;
    readonly rowCount?: Long;
    readonly missingCount?: Long;
    readonly unexpectedCount?: Long;
    readonly actualAggValue?: number;
    readonly nativeResults?: Readonly<Record<string, string>>;
    readonly error?: { readonly type?: string };
  };
}

const OUTCOMES = new Map([
  ['SUCCESS', { label: 'Passed', tone: 'good' }],
  ['FAILURE', { label: 'Failed', tone: 'danger' }],
  ['ERROR', { label: 'Error', tone: 'warning' }],
]);
const outcomeOf = (type = ''): { label: string; tone: string } =>
  OUTCOMES.get(type) ?? { label: 'No result', tone: '' };

/** The latest, oldest first. */
export function useResults(urn: string): UseQueryResult<RunEvent[]> {
  return usePoints<RunEvent>(urn, 'assertionRunEvent', 30);
}

export function Outcome({ type }: { type: string | undefined }): ReactNode {
  const { label, tone } = outcomeOf(type);
  return <span className={`badge outcome ${tone}`}>{label}</span>;
}

export function ResultStrip({ runs }: { runs: readonly RunEvent[] }): ReactNode {
  const passed = runs.filter(({ result }) => result?.type === 'SUCCESS').length;
  if (runs.length === 0) return null;
  return (
    <span className="results" role="img" aria-label={`${passed} of the last ${runs.length} runs passed`}>
      {runs.map((run, at) => (
        <span
          key={at}
          className={outcomeOf(run.result?.type).tone}
          title={`${outcomeOf(run.result?.type).label}, ${formatTime(Number(run.timestampMillis))}`}
        />
      ))}
    </span>
  );
}
