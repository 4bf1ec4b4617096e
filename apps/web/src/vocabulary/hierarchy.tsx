import { useQuery } from '@tanstack/react-query';
import { TriangleAlert } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { entityTypeOf } from '#base/urn';
import { DEFINITIONS, MAX_CHECKED, useStrays } from '../api/hierarchy.js';
import { useRoots, useSearch } from '../api/search.js';
import { useSession } from '../api/session.js';
import { useRegistry } from '../registry/entity-registry.js';
import { previewQuery } from '../registry/use-entity.js';
import { GradualList } from '../ui/gradual-list.js';
import { EntityName } from '../ui/links.js';
import { EntityPreview } from '../ui/preview.js';
import { Loaded, PagedList } from '../ui/states.js';

const PAGE_SIZE = 50;

interface HierarchyProps {
  /** As GraphQL names them. */
  readonly types: readonly string[];
  readonly parentField: string;
  /** The other search fields that refer to its members. */
  readonly usedIn: readonly string[];
  readonly empty: ReactNode;
}

export function Hierarchy({ types, parentField, usedIn, empty }: HierarchyProps): ReactNode {
  const strays = useStrays([parentField, ...usedIn]);
  const hasNoStrays = strays.data?.missing.length === 0 && strays.data.loops.length === 0;
  return (
    <>
      <PagedList pages={useRoots(types, parentField)} empty={hasNoStrays && empty}>
        {(urns) => <Tree urns={urns} parentField={parentField} />}
      </PagedList>
      <Loaded query={strays}>
        {({ missing, loops, truncated }) => (
          <>
            {loops.map((loop) => (
              <Loop key={loop[0]} urns={loop} parentField={parentField} />
            ))}
            {missing.length > 0 && <Missing urns={missing} parentField={parentField} />}
            {truncated && (
              <p className="notice">
                Only the {MAX_CHECKED.toLocaleString()} most used were checked for a missing definition.
              </p>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

interface TreeProps {
  readonly urns: readonly string[];
  readonly parentField: string;
}

/** A recipe can name a term, a domain or a parent that nobody has created, and a parent can be removed before its children. */
function Missing({ urns, parentField }: TreeProps): ReactNode {
  const mayBeHidden = useSession().data?.limited;
  return (
    <section className="stack tight">
      <h2 className="section-title">In use, but missing{mayBeHidden && ' or hidden from you'}</h2>
      <GradualList items={urns}>{(shown) => <Tree urns={shown} parentField={parentField} />}</GradualList>
    </section>
  );
}

/** A loop cannot be written, but an import, or the data of an earlier release, may hold one. */
function Loop({ urns, parentField }: TreeProps): ReactNode {
  return (
    <section className="stack tight">
      <h2 className="section-title">In a loop</h2>
      <p className="notice warning">
        <TriangleAlert size={16} />
        <span>
          {[...urns, ...urns.slice(0, 1)].map((urn, at) => (
            <Fragment key={at}>
              {at === 1 ? ' is below ' : at > 1 && ', which is below '}
              <strong>
                <EntityName urn={urn} />
              </strong>
            </Fragment>
          ))}
          . Open one and give it another parent, or none.
        </span>
      </p>
      <Tree urns={urns} parentField={parentField} />
    </section>
  );
}

/** Some members with the level below them. Deeper levels are on each entity's profile. */
function Tree({ urns, parentField }: TreeProps): ReactNode {
  return (
    <div className="panel list">
      {urns.map((urn) => (
        <div key={urn}>
          <Member urn={urn} />
          {entityTypeOf(urn) !== 'glossaryTerm' && <Children filter={`${parentField}:${urn}`} except={urns} />}
        </div>
      ))}
    </div>
  );
}

function Children({ filter, except }: { filter: string; except: readonly string[] }): ReactNode {
  const children = useSearch({ filter: [filter], sort: '_entityName', facets: 'none', limit: PAGE_SIZE });
  return (
    <div className="branch">
      <PagedList pages={children} empty={null}>
        {(hits) => hits.map(({ urn, name }) => !except.includes(urn) && <Member key={urn} urn={urn} name={name} />)}
      </PagedList>
    </div>
  );
}

/** Connectors create the bare key of each term that they use, so to exist is not yet to be defined. */
function Member({ urn, name }: { urn: string; name?: string }): ReactNode {
  const { data } = useQuery(previewQuery(useRegistry(), urn));
  const isUndefined = data && !data.aspects.has(DEFINITIONS.get(data.entityType)?.aspectName ?? '');
  return (
    <EntityPreview urn={urn} name={name} badge={isUndefined && <span className="badge warning">Not defined</span>} />
  );
}
