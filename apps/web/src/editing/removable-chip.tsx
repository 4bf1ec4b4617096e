import type { ReactNode } from 'react';
import { usePreview } from '../registry/use-entity.js';
import { Chip } from '../ui/chip.js';

interface RemovableChipProps {
  readonly urn: string;
  readonly blocker: string | undefined;
  /** Gets the name that the chip shows. */
  readonly onRemove: (name: string) => void;
}

export function RemovableChip({ urn, blocker, onRemove }: RemovableChipProps): ReactNode {
  const { name } = usePreview(urn);
  return <Chip urn={urn} blocker={blocker} onRemove={() => onRemove(name)} />;
}
