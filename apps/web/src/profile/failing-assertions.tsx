import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useAddress } from '../address.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { counted } from '../ui/names.js';

export function FailingAssertions({ entity: { assertions = [] } }: EntityProps): ReactNode {
  const address = useAddress();
  const failing = assertions.filter(({ result }) => result?.type === 'FAILURE').length;
  if (failing === 0) return null;
  return (
    <Link className="badge danger failing" to={address.linkWith({ tab: 'assertions', field: undefined })}>
      <CircleAlert size={12} /> {counted(failing, 'assertion')} failing
    </Link>
  );
}
