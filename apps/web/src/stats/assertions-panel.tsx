import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRelated } from '../api/entities.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { useEntityPage } from '../ui/links.js';
import { firstLine } from '../ui/preview.js';
import { Empty, PagedList } from '../ui/states.js';
import { Outcome, ResultStrip, useResults } from './assertion-results.js';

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
  const { name, description } = usePreview(urn);
  const runs = useResults(urn).data ?? [];
  return (
    <div className="row padded outcome-row">
      <Outcome run={runs.at(-1)} />
      <div className="grow">
        <Link className="preview-name ellipsis" to={useEntityPage(urn)} title={name}>
          {name}
        </Link>
        {description && <p className="muted small ellipsis">{firstLine(description)}</p>}
      </div>
      <ResultStrip runs={runs} />
    </div>
  );
}
