import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Place } from '#core/api';
import { pages, useAddress } from '../address.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { useShowsOneName } from '../registry/use-entity.js';
import { counted, guessName } from '../ui/names.js';
import { hueOf } from '../ui/platform-hue.js';
import { nameLabel, placesLabel } from './asset-names.js';
import type { Tab } from './tabs.js';

/** Leads from the whole asset to what each of its names states, and back. */
export function NamesBar({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const showsOne = useShowsOneName();
  if (!entity.twins?.length) return null;
  const views = [entity, ...entity.twins].sort((a, b) => (a.urn < b.urn ? -1 : 1));
  const kept = { tab: address.get('tab'), asOf: address.get('asOf'), time: address.get('time') };
  return (
    <nav className="names row wrap" aria-label="Names">
      <Link to={pages.entity(entity.urn, kept)} aria-current={!showsOne || undefined}>
        One asset, {counted(views.length, 'name')}
      </Link>
      {views.map(({ urn, platform }) => (
        <Link
          key={urn}
          to={pages.entity(urn, { ...kept, merge: 'false' })}
          title={`Only what ${urn} states`}
          aria-current={(showsOne && urn === entity.urn) || undefined}
        >
          {platform && (
            <span className="tile tinted platform" style={hueOf(platform.urn)}>
              {platform.displayName}
            </span>
          )}
          <span className="ellipsis">{guessName(urn)}</span>
        </Link>
      ))}
    </nav>
  );
}

/** Which of the asset's names state something. Nothing if it has one name. */
export function FromNames({ entity, places }: EntityProps & { places: readonly Place[] | undefined }): ReactNode {
  const label = placesLabel(entity, places ?? []);
  return label && <span className="muted small">From {label}</span>;
}

/** Says so if a tab shows less than the whole asset, or more than the name that was chosen. */
export function NamesNotice({ entity, names }: EntityProps & Pick<Tab, 'names'>): ReactNode {
  const label = nameLabel(entity, entity.urn);
  const chosen = useShowsOneName() ? 'one' : 'all';
  if (!label) return null;
  if ((names ?? chosen) === 'one')
    return <p className="notice">This shows only what {label} states. The asset's other names are above.</p>;
  return chosen === 'one' && <p className="notice">This shows the whole asset, under all its names.</p>;
}
