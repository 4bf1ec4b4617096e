import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { EntityProps } from '../registry/entity-registry.js';
import { counted, words } from '../ui/names.js';
import { Empty, Loaded } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { Outcome, ResultStrip, useResults, type RunEvent } from './assertion-results.js';
import { formatCount, formatFigure } from './figures.js';

export default function ResultsPanel({ entity }: EntityProps): ReactNode {
  return (
    <Loaded query={useResults(entity.urn)}>
      {(runs) =>
        runs.length === 0 ? (
          <Empty icon={CircleCheck} title="No result has been reported" />
        ) : (
          <section className="stack tight">
            <div className="row">
              <h2 className="section-title grow">{counted(runs.length, 'result')}, newest first</h2>
              <ResultStrip runs={runs} />
            </div>
            <div className="panel list">
              {runs.toReversed().map((run, at) => (
                <div key={at} className="row padded outcome-row result">
                  <Outcome type={run.result?.type} />
                  <span className="nowrap">{formatTime(Number(run.timestampMillis))}</span>
                  <span className="muted small grow pre-line">{findingsOf(run)}</span>
                </div>
              ))}
            </div>
          </section>
        )
      }
    </Loaded>
  );
}

function findingsOf({ result = {} }: RunEvent): string {
  const findings = {
    Value: result.actualAggValue,
    Rows: result.rowCount === undefined ? undefined : formatCount(result.rowCount),
    Missing: result.missingCount,
    Unexpected: result.unexpectedCount,
    Error: result.error?.type && words(result.error.type),
    ...result.nativeResults,
  };
  return Object.entries(findings)
    .flatMap(([label, value]) =>
      value === undefined ? [] : `${label}: ${typeof value === 'string' ? value : formatFigure(value)}`,
    )
    .join('\n');
}
