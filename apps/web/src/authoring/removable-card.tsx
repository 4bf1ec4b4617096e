import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePreview } from '../registry/use-entity.js';
import { IconButton } from '../ui/controls.js';
import { EntityPreview } from '../ui/preview.js';

interface RemovableCardProps {
  readonly urn: string;
  readonly verb?: string;
  readonly blocker: string | undefined;
  /** Gets the name that the card shows. */
  readonly onRemove: (name: string) => void;
}

export function RemovableCard({ urn, verb = 'Remove', blocker, onRemove }: RemovableCardProps): ReactNode {
  const { name } = usePreview(urn);
  return (
    <div className="row with-control">
      <EntityPreview urn={urn} />
      <IconButton icon={X} label={`${verb} ${name}`} blocker={blocker} onClick={() => onRemove(name)} />
    </div>
  );
}
