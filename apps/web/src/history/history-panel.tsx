import { Clock, History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pages, useAddress } from '../address.js';
import { isAtOrBefore, useHistory } from '../api/log.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { words } from '../ui/names.js';
import { Empty, PagedList } from '../ui/states.js';
import { formatTime } from '../ui/time.js';
import { Byline, Differences } from './change-list.js';
import { momentsOf } from './moments.js';

export default function HistoryPanel({ entity }: EntityProps): ReactNode {
  const address = useAddress();
  const aspect = address.get('aspect');
  const history = useHistory(entity.urn, aspect);
  const names = new Set([
    ...entity.aspects.keys(),
    ...(history.data ?? []).map(({ aspectName }) => aspectName),
    aspect ?? '',
  ]);
  return (
    <section className="stack tight">
      <div className="row">
        <h2 className="section-title grow">Changes, newest first</h2>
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
          momentsOf(changes).map((moment) => (
            <article key={moment.sequence} className="panel">
              <header className="panel-title row">
                <h3 className="nowrap">{formatTime(moment.time)}</h3>
                <Byline moment={moment} />
                {!isAtOrBefore(moment, address.get('asOf')) && <span className="badge">Later</span>}
                <span className="grow" />
                <Link className="link row small nowrap fixed" to={pages.entity(entity.urn, { asOf: moment.sequence })}>
                  <Clock size={13} />
                  View as it was
                </Link>
              </header>
              <div className="padded">
                <Differences changes={moment.changes} />
              </div>
            </article>
          ))
        }
      </PagedList>
    </section>
  );
}
