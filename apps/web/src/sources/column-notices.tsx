import { Fragment, useMemo, type ReactNode } from 'react';
import { Link } from 'react-router';
import { columnName } from '#base/columns';
import { useAddress } from '../address.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { counted } from '../ui/names.js';
import { useOutdatedCovers } from './covered-texts.js';
import { columnCovers } from './covers.js';
import { OrphanedEdits } from './orphaned-edits.js';

const MAX_NAMED = 20;

/** What sources have done to columns that people had edited. */
export function ColumnNotices({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const outdated = useOutdatedCovers(useMemo(() => columnCovers(entity), [entity]));
  return (
    <>
      <OrphanedEdits entity={entity} />
      {outdated.length > 0 && (
        <div className="source-says new">
          <p>
            The source has said something new about {counted(outdated.length, 'edited column')}
            {outdated.slice(0, MAX_NAMED).map(({ column: { fieldPath } }, at) => (
              <Fragment key={fieldPath}>
                {at === 0 ? ': ' : ', '}
                <Link className="link" to={address.linkWith({ field: fieldPath })} replace>
                  {columnName(fieldPath)}
                </Link>
              </Fragment>
            ))}
            {outdated.length > MAX_NAMED && ' and others'}.
          </p>
        </div>
      )}
    </>
  );
}
