import { CircleCheck, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedRejection, RejectionFilter } from '#core/api';
import { useAddress } from '../address.js';
import { useRejectionCounts, useRejections } from '../api/log.js';
import { RunLink } from '../history/run-state.js';
import { TallySelect } from '../history/tally-select.js';
import { FindBox, PageHeading } from '../ui/controls.js';
import { EntityName, LinkedText } from '../ui/links.js';
import { counted } from '../ui/names.js';
import { Empty, Loaded, PagedList } from '../ui/states.js';
import { Ago } from '../ui/time.js';

const SELECTS = [
  ['runId', 'Run'],
  ['pipeline', 'Pipeline'],
  ['platform', 'Platform'],
  ['aspect', 'Aspect'],
] as const;

export default function RejectionsPage(): ReactNode {
  const address = useAddress();
  const params = ['find', ...SELECTS.map(([param]) => param)];
  const filter: RejectionFilter = Object.fromEntries(params.map((param) => [param, address.get(param)]));
  const counts = useRejectionCounts(filter);
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty icon={SearchX} title="No rejection matches these filters" />
  ) : (
    <Empty icon={CircleCheck} title="Nothing has been rejected" />
  );
  return (
    <div className="stack">
      <PageHeading title="Rejections">
        Proposals that were refused after their sender had stopped listening: from Kafka, or from an asynchronous batch.
      </PageHeading>
      <div className="row wrap log-filters">
        <FindBox label="Find by name or reason" />
        {SELECTS.map(([param, label]) => (
          <TallySelect key={param} label={label} param={param} tally={counts.data?.[param]} />
        ))}
        <span className="grow" />
        <Loaded query={counts} inline>
          {({ total }) => <span className="muted nowrap">{counted(total, 'rejection')}</span>}
        </Loaded>
      </div>
      <PagedList pages={useRejections(filter)} empty={empty}>
        {(rejections) => (
          <div className="panel list">
            {rejections.map((rejection) => (
              <Entry key={rejection.id} rejection={rejection} />
            ))}
          </div>
        )}
      </PagedList>
    </div>
  );
}

function Entry({ rejection }: { rejection: ListedRejection }): ReactNode {
  const { urn, aspectName, reason, source, topic, partition, offset, time, actor, runId, pipeline, platform } =
    rejection;
  return (
    <article className="padded stack tighter">
      <header className="row wrap">
        {urn ? <LinkedText text={urn} /> : <span className="strong">An unreadable record</span>}
        {aspectName && <code>{aspectName}</code>}
        {platform && <span className="badge">{platform}</span>}
        <span className="grow" />
        <span className="small">
          <Ago time={time} />
        </span>
      </header>
      <p className="reason">{reason}</p>
      <p className="muted small">
        {runId !== undefined && (
          <>
            Run <RunLink id={runId} /> ·{' '}
          </>
        )}
        {pipeline !== undefined && `Pipeline ${pipeline} · `}
        {source === 'kafka' ? `${topic}, partition ${partition}, offset ${offset}` : 'Asynchronous batch'} ·{' '}
        <EntityName urn={actor} />
      </p>
    </article>
  );
}
