import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { AssetCheck } from '#core/api';
import { useAsOf } from '../address.js';
import { useAssetChecks } from '../api/checks.js';
import { useModel } from '../api/model.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Failed } from '../ui/states.js';
import './checks.css';

const MAX_PROBLEMS = 3;

/** The checks that the asset fails now, or that could not be run on it. */
export function ChecksNotice({ entity }: EntityProps): ReactNode {
  const hasChecks = useModel().data?.definition.plugins.some(({ kind }) => kind === 'check') ?? false;
  const isShown = useAsOf() === undefined && hasChecks && entity.exists;
  const { data = [], error, refetch } = useAssetChecks(entity.urn, isShown);
  const unmet = data.filter(({ outcome }) => outcome !== 'passed');
  if (!isShown) return null;
  if (error) return <Failed error={error} retry={refetch} />;
  if (unmet.length === 0) return null;
  return (
    <section className="notice warning checks-notice" aria-label="Checks">
      <TriangleAlert size={16} />
      <ul className="grow">
        {unmet.map((check) => (
          <Unmet key={check.name} check={check} />
        ))}
      </ul>
      <Link className="link nowrap" to="/ui/checks">
        All checks
      </Link>
    </section>
  );
}

function Unmet({ check: { outcome, description, problems } }: { check: AssetCheck }): ReactNode {
  const rest = problems.slice(MAX_PROBLEMS);
  return (
    <li>
      {outcome === 'failed' ? 'Fails the check' : 'Could not be checked for'} <strong>{description}</strong>:{' '}
      {problems.slice(0, MAX_PROBLEMS).join('; ')}
      {rest.length > 0 && (
        <details>
          <summary>More problems</summary>
          {rest.join('; ')}
        </details>
      )}
    </li>
  );
}
