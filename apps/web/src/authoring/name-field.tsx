import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { candidatesQuery } from '../editing/candidates.js';
import { resembles } from '../editing/picker.js';
import { EntityLink } from '../ui/links.js';

interface NameFieldProps {
  readonly entityType: string;
  /** Of the entity that gets the name. */
  readonly urn: string;
  readonly isNew?: boolean;
  readonly value: string;
  readonly onChange: (name: string) => void;
}

/** Warns of a name that another entity of the type has, or nearly has, retired or not. */
export function NameField({ entityType, urn, isNew = false, value, onChange }: NameFieldProps): ReactNode {
  const name = value.trim();
  const { data = [] } = useQuery({
    ...candidatesQuery(name, { entityTypes: [entityType] }, urn),
    enabled: name !== '',
  });
  const namesakes = data.filter((other) => (other.urn === urn ? isNew : resembles(other, name)));
  return (
    <div className="stack tighter">
      <label className="form-field">
        <span>Name</span>
        <input
          // React sets no attribute for `autoFocus`, and a dialog that opens looks for one.
          ref={(input) => input?.setAttribute('autofocus', '')}
          required
          pattern=".*\S.*"
          autoFocus
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      <div className="small doubt" role="status">
        {namesakes.slice(0, 3).map((other) => (
          <p key={other.urn} className="row">
            <EntityLink urn={other.urn} />{' '}
            {other.removed ? 'has been retired, and can be restored.' : 'exists already.'}
          </p>
        ))}
      </div>
    </div>
  );
}
