import type { ReactNode } from 'react';
import { Chip } from '../ui/chip.js';
import type { CandidateScope } from './candidates.js';
import { Picker, type Choice } from './picker.js';

interface EntityFieldProps extends CandidateScope {
  readonly label: string;
  readonly urn: string | undefined;
  readonly taken?: readonly string[];
  readonly onChange: (choice: Choice | undefined) => void;
}

/** A field of a form that holds one entity, or none. */
export function EntityField({ label, urn, onChange, ...picker }: EntityFieldProps): ReactNode {
  return (
    <div className="form-field" role="group" aria-label={label}>
      <span>{label}</span>
      {urn === undefined ? (
        <Picker {...picker} label="Find by name" autoFocus={false} onPick={onChange} />
      ) : (
        <div className="chips">
          <Chip urn={urn} onRemove={() => onChange(undefined)} />
        </div>
      )}
    </div>
  );
}
