import type { ReactNode } from 'react';
import type { RunSummary } from '#core/api';
import { useAddress } from '../address.js';
import { useRunChanges, useRunSummary } from '../api/runs.js';
import { useRegistry } from '../registry/entity-registry.js';
import { FindBox } from '../ui/controls.js';
import { counted, words } from '../ui/names.js';
import { Empty, Loaded, PagedList } from '../ui/states.js';
import { AddressSwitch } from './address-switch.js';
import { ChangesByEntity } from './change-list.js';
import { TallySelect } from './tally-select.js';

/** What a run changed, counted over the whole run and filtered by the server. */
export function RunChanges({ id }: { id: string }): ReactNode {
  const address = useAddress();
  const registry = useRegistry();
  const summary = useRunSummary(id);
  const [find, entityType, aspect] = ['find', 'type', 'aspect'].map(address.get);
  const breaking = address.get('breaking') !== undefined;
  const points = address.get('points') !== undefined || aspect !== undefined;
  const changes = useRunChanges({ id, find, entityType, aspect, breaking, points });
  const mayHideSome = Boolean(find ?? entityType ?? aspect ?? breaking) || summary.data?.points !== 0;
  return (
    <section className="stack tight" aria-label="Changes">
      <Loaded query={summary}>{(counts) => <Totals summary={counts} />}</Loaded>
      <div className="row wrap log-filters">
        <FindBox label="Find by name" />
        <TallySelect
          label="Type"
          param="type"
          tally={summary.data?.entityTypes}
          nameOf={(type) => registry.get(type).plural}
        />
        <TallySelect label="Aspect" param="aspect" tally={summary.data?.aspects} nameOf={words} />
        <AddressSwitch param="breaking">Only breaking</AddressSwitch>
        {summary.data?.points !== 0 && !aspect && <AddressSwitch param="points">Show timeseries points</AddressSwitch>}
      </div>
      <PagedList
        pages={changes}
        empty={<Empty title={mayHideSome ? 'No change matches these filters' : 'None of its changes is kept'} />}
      >
        {(loaded) => <ChangesByEntity changes={loaded} />}
      </PagedList>
    </section>
  );
}

function Totals({ summary: { entities, breaking, uncompared, points, trimmed } }: { summary: RunSummary }): ReactNode {
  const isWhole = uncompared + trimmed === 0;
  return (
    <div className="row wrap">
      <span className="badge">{counted(entities, 'entity')}</span>
      <span className={breaking > 0 ? 'badge danger' : 'badge'}>
        {counted(breaking, isWhole ? 'breaking change' : 'known breaking change')}
      </span>
      {points > 0 && <span className="badge">{counted(points, 'timeseries point')}</span>}
      {trimmed > 0 && <span className="badge warning">{counted(trimmed, 'change')} trimmed away</span>}
      {uncompared > 0 && <span className="badge warning">{counted(uncompared, 'change')} that cannot be compared</span>}
    </div>
  );
}
