import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ListedRejection } from '#core/api';
import { useRejections } from '../api/log.js';
import { PageHeading } from '../ui/controls.js';
import { LinkedText } from '../ui/links.js';
import { Empty, PagedList } from '../ui/states.js';
import { Ago } from '../ui/time.js';

export default function RejectionsPage(): ReactNode {
  return (
    <div className="stack">
      <PageHeading title="Rejections">
        Proposals that were refused after their sender had stopped listening: from Kafka, or from an asynchronous batch.
      </PageHeading>
      <PagedList pages={useRejections()} empty={<Empty icon={CircleCheck} title="Nothing has been rejected" />}>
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

function Entry({
  rejection: { urn, aspectName, reason, source, topic, partition, offset, time },
}: {
  rejection: ListedRejection;
}): ReactNode {
  return (
    <article className="padded stack tighter">
      <header className="row wrap">
        {urn ? <LinkedText text={urn} /> : <span className="strong">An unreadable record</span>}
        {aspectName && <code>{aspectName}</code>}
        <span className="grow" />
        <span className="byline">
          <span>
            {source === 'kafka' ? `${topic}, partition ${partition}, offset ${offset}` : 'Asynchronous batch'}
          </span>
          <Ago time={time} />
        </span>
      </header>
      <p className="reason">{reason}</p>
    </article>
  );
}
