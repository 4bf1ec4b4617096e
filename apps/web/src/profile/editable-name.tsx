import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAsOf } from '../address.js';
import { useSession } from '../api/session.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { nameLabel } from './asset-names.js';

/** Each name of an asset is granted by its own owners, tags and domain. So an owner may arrive at a name that is not theirs to edit. */
export function EditableNames({ entity }: EntityProps): ReactNode {
  const isDenied = useSession(entity.urn).data?.actions.includes('WRITE') === false;
  if (useAsOf() || !isDenied) return null;
  return entity.twins?.map(({ urn }) => <EditableName key={urn} entity={entity} urn={urn} />);
}

function EditableName({ entity, urn }: EntityProps & { urn: string }): ReactNode {
  if (!useSession(urn).data?.actions.includes('WRITE')) return null;
  return (
    <p className="notice">
      <span>
        You may edit this asset under its <Link to={pages.entity(urn)}>{nameLabel(entity, urn)} name</Link>.
      </span>
    </p>
  );
}
