import { Clock, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAddress } from '../address.js';
import { isAtOrBefore, useHistory } from '../api/log.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { words } from '../ui/names.js';
import { Empty, PagedList } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { AddressSwitch } from './address-switch.js';
import { Byline, Differences } from './change-list.js';
import { momentsOf, viewpointsOf, type Viewpoints } from './moments.js';

const VIEWS = [
  ['after', 'View as it was'],
  ['before', 'Just before this change'],
  ['beforeRun', 'Just before this run'],
] as const;

export default function HistoryPanel({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const aspect = address.get('aspect');
  const history = useHistory(entity.urn, aspect, address.get('points') !== undefined);
  const names = new Set([
    ...entity.aspects.keys(),
    ...(history.data ?? []).map(({ aspectName }) => aspectName),
    aspect ?? '',
  ]);
  return (
    <section className="stack tight">
      <div className="row wrap">
        <h2 className="section-title grow nowrap">Changes, newest first</h2>
        {!aspect && <AddressSwitch param="points">Show timeseries points</AddressSwitch>}
        <select
          aria-label="Aspect"
          value={aspect ?? ''}
          onChange={({ target }) => address.replace({ aspect: target.value })}
        >
          {[...names.add('')].sort().map((name) => (
            <option key={name} value={name}>
              {words(name) || 'All aspects'}
            </option>
          ))}
        </select>
      </div>
      <PagedList pages={history} empty={<Empty icon={History} title="No changes are logged" />}>
        {(changes) =>
          momentsOf(changes).map((moment, at, moments) => (
            <article key={moment.sequence} className="panel">
              <header className="panel-title row">
                <h3 className="nowrap">{formatTime(moment.time)}</h3>
                <Byline moment={moment} />
                {!isAtOrBefore(moment, address.get('asOf')) && <span className="badge">Later</span>}
              </header>
              <div className="padded stack tight">
                <Differences changes={moment.changes} />
                <ViewLinks urn={entity.urn} viewpoints={viewpointsOf(moment, moments[at - 1])} />
              </div>
            </article>
          ))
        }
      </PagedList>
    </section>
  );
}

function ViewLinks({ urn, viewpoints }: { urn: string; viewpoints: Viewpoints }): ReactNode {
  const views = VIEWS.filter(([name]) => viewpoints[name] !== undefined);
  return (
    <p className="row wrap small muted view-links">
      <Clock size={13} />
      {views.map(([name, label]) => (
        <Link key={name} className="link nowrap" to={pages.entity(urn, { asOf: viewpoints[name] })}>
          {label}
        </Link>
      ))}
      {views.length === 0 && 'This moment has been trimmed.'}
    </p>
  );
}
