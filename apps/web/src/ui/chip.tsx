import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useRegistry } from '../registry/entity-registry.js';
import { usePreview } from '../registry/use-entity.js';
import { useEntityPage } from './links.js';
import { FailureMark } from './states.js';

interface ChipProps {
  readonly urn: string;
  readonly note?: string;
  readonly onRemove?: () => void;
  /** Why it cannot be removed now. */
  readonly blocker?: string;
}

/** A tag, term, owner or domain. */
export function Chip({ urn, note, onRemove, blocker }: ChipProps): ReactNode {
  const { name, entityType, color, removed, failure } = usePreview(urn);
  const { icon: Icon } = useRegistry().get(entityType);
  return (
    <span className="chip">
      <Link to={useEntityPage(urn)} title={removed ? 'This has been removed from the catalog' : note}>
        {color ? <span className="dot" style={{ background: color }} /> : <Icon size={12} />}
        <FailureMark error={failure} />
        {removed ? <s className="ellipsis muted">{name}</s> : <span className="ellipsis">{name}</span>}
      </Link>
      {onRemove && (
        <button
          aria-label={`Remove ${name}`}
          title={blocker ?? 'Remove'}
          disabled={blocker !== undefined}
          onClick={onRemove}
        >
          <X size={12} />
        </button>
      )}
    </span>
  );
}

export function Chips({ urns, max = Infinity }: { urns: readonly string[]; max?: number }): ReactNode {
  const unique = [...new Set(urns)];
  if (unique.length === 0) return null;
  return (
    <div className="chips">
      {unique.slice(0, max).map((urn) => (
        <Chip key={urn} urn={urn} />
      ))}
      {unique.length > max && <span className="muted small">+{unique.length - max}</span>}
    </div>
  );
}
