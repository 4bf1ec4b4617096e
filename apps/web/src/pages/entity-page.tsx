import { Clock } from 'lucide-react';
import type { ReactNode } from 'react';
import { entityTypeOf } from '#base/urn';
import { useAddress, useAsOf } from '../address.js';
import { TimeControl, useTimeControlIsOpen } from '../history/time-control.js';
import { useRegistry } from '../registry/entity-registry.js';
import { useEntity } from '../registry/use-entity.js';
import { PageHeading } from '../ui/controls.js';
import { Empty, Loaded } from '../ui/states.js';

export function EntityPage(): ReactNode {
  const urn = useAddress().get('urn') ?? '';
  const asOf = useAsOf();
  const entry = useRegistry().get(entityTypeOf(urn));
  const query = useEntity(urn, asOf);
  return (
    <div className="stack">
      {useTimeControlIsOpen() && <TimeControl urn={urn} />}
      {query.error && !query.data && <PageHeading title="This entity cannot be shown" />}
      <Loaded query={query}>
        {(entity) =>
          asOf && !entity.exists ? (
            <>
              <PageHeading title={entity.name} />
              <Empty icon={Clock} title="It did not exist at that time" />
            </>
          ) : (
            <entry.Profile entity={entity} />
          )
        }
      </Loaded>
    </div>
  );
}
