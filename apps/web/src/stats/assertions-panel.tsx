import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AssetAssertion } from '#core/api';
import { nameLabel } from '../profile/asset-names.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { firstLine } from '../ui/first-line.js';
import { GradualList } from '../ui/gradual-list.js';
import { EntityName, useEntityPage } from '../ui/links.js';
import { Empty, Failed } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { Outcome, ResultStrip, useResults } from './assertion-results.js';

export default function AssertionsPanel({ entity }: EntityProps): ReactNode {
  const { assertions = [], assertionsTruncated } = entity;
  if (assertions.length === 0) return <Empty icon={CircleCheck} title="No assertions check this dataset" />;
  return (
    <>
      {assertionsTruncated && (
        <p className="notice warning">
          Only {assertions.length.toLocaleString()} of its assertions are listed. Others may be failing.
        </p>
      )}
      <GradualList items={assertions}>
        {(shown) => (
          <div className="panel list">
            {shown.map((assertion) => (
              <Assertion key={assertion.urn} entity={entity} assertion={assertion} />
            ))}
          </div>
        )}
      </GradualList>
    </>
  );
}

function Assertion({ entity, assertion }: EntityProps & { assertion: AssetAssertion }): ReactNode {
  const { urn, description, names, result } = assertion;
  const { data: runs, error, refetch } = useResults(urn);
  const notes = [
    result && formatTime(Number(result.time)),
    ...names.map((name) => nameLabel(entity, name)),
    description && firstLine(description),
  ];
  return (
    <div className="row padded outcome-row">
      <Outcome type={result?.type} />
      <div className="grow">
        <Link className="preview-name ellipsis" to={useEntityPage(urn)} title={usePreview(urn).name}>
          <EntityName urn={urn} />
        </Link>
        <p className="muted small ellipsis">{notes.filter(Boolean).join(' · ')}</p>
      </div>
      {error ? <Failed error={error} retry={refetch} inline /> : <ResultStrip runs={runs ?? []} />}
    </div>
  );
}
