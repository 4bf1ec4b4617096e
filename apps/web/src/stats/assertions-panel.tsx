import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRelated } from '../api/entities.js';
import { usePoints } from '../api/timeseries.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { useEntityPage } from '../ui/links.js';
import { Empty, PagedList } from '../ui/states.js';
import { formatTime } from '../ui/time.js';

interface RunEvent {
  readonly timestampMillis: number | bigint;
  readonly result?: { readonly type?: string };
}

const OUTCOMES = new Map([
  ['SUCCESS', { label: 'Passed', tone: 'good' }],
  ['FAILURE', { label: 'Failed', tone: 'danger' }],
  ['ERROR', { label: 'Error', tone: 'warning' }],
]);
const outcomeOf = (run?: RunEvent): { label: string; tone: string } =>
  OUTCOMES.get(run?.result?.type ?? '') ?? { label: 'No result', tone: '' };

export default function AssertionsPanel({ entity }: EntityProps): ReactNode {
  const assertions = useRelated(entity.urn, { types: ['Asserts'], direction: 'INCOMING' });
  return (
    <PagedList pages={assertions} empty={<Empty icon={CircleCheck} title="No assertions check this dataset" />}>
      {(found) => (
        <div className="panel list">
          {found.map(({ entity: { urn } }) => (
            <Assertion key={urn} urn={urn} />
          ))}
        </div>
      )}
    </PagedList>
  );
}

function Assertion({ urn }: { urn: string }): ReactNode {
  const { name } = usePreview(urn);
  const runs = usePoints<RunEvent>(urn, 'assertionRunEvent', 30).data ?? [];
  const latest = outcomeOf(runs.at(-1));
  const passed = runs.filter(({ result }) => result?.type === 'SUCCESS').length;
  return (
    <div className="row padded">
      <span className={`badge ${latest.tone}`}>{latest.label}</span>
      <Link className="strong ellipsis grow" to={useEntityPage(urn)}>
        {name}
      </Link>
      <span className="results" role="img" aria-label={`${passed} of the last ${runs.length} runs passed`}>
        {runs.map((run, at) => (
          <span
            key={at}
            className={outcomeOf(run).tone}
            title={`${outcomeOf(run).label}, ${formatTime(Number(run.timestampMillis))}`}
          />
        ))}
      </span>
    </div>
  );
}
