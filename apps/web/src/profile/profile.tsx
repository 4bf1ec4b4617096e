import { ExternalLink, TriangleAlert } from 'lucide-react';
import { Suspense, type ComponentType, type ReactNode } from 'react';
import { Link } from 'react-router';
import { assetOf, decodeUrnPart, parseUrn } from '#base/urn';
import { pages, useAddress, useAsOf } from '../address.js';
import { WatchButton } from '../alerts/watch-button.js';
import { useModel, type AspectSchema } from '../api/model.js';
import { ChecksNotice } from '../checks/checks-notice.js';
import { EntityActions } from '../editing/entity-actions.js';
import { EntityDescription } from '../editing/entity-description.js';
import { TimeButton } from '../history/time-control.js';
import { useRegistry, type EntityProps } from '../registry/entity-registry.js';
import { CopyButton } from '../ui/controls.js';
import { EntityIcon, EntityLink, OutsideLink } from '../ui/links.js';
import { EnvironmentBadge, StatusBadges } from '../ui/preview.js';
import { safeUrl } from '../ui/safe-url.js';
import { ErrorBoundary, Failed, Loading } from '../ui/states.js';
import { viewsOf } from './asset-names.js';
import { EditableNames } from './editable-name.js';
import { FailingAssertions } from './failing-assertions.js';
import { LastWrite } from './last-write.js';
import { FromNames, NamesBar, NamesNotice } from './names-bar.js';
import { SidePanel } from './side-panel.js';
import { historyTab, type Tab } from './tabs.js';

/** A profile made of these tabs and the history. The first that applies opens by default. */
export function profileWith(...tabs: Tab[]): ComponentType<EntityProps> {
  return function Profile({ entity }) {
    return <TabbedProfile entity={entity} tabs={[...tabs, historyTab]} />;
  };
}

function TabbedProfile({ entity, tabs }: EntityProps & { tabs: readonly Tab[] }): ReactNode {
  const address = useAddress();
  const asOf = useAsOf();
  const { data: model, error, refetch } = useModel();
  const schemas: readonly AspectSchema[] = model?.aspectsOf(entity.entityType) ?? [];
  const offered = tabs.filter((tab) => tab.applies?.(entity, schemas, model) ?? true);
  const current = tabs.find(({ id }) => id === address.get('tab')) ?? offered[0] ?? historyTab;
  return (
    <div className="profile">
      <title>{`${entity.name} · Cadastre`}</title>
      <Heading entity={entity} />
      {error && <Failed error={error} retry={refetch} />}
      <nav className="tabs" aria-label="Sections">
        {tabs
          .filter((tab) => tab === current || offered.includes(tab))
          .map((tab) => (
            <Link
              key={tab.id}
              to={pages.entity(entity.urn, {
                tab: tab.id,
                asOf,
                time: address.get('time'),
                merge: address.get('merge'),
              })}
              aria-current={tab === current ? 'page' : undefined}
            >
              {tab.label}
            </Link>
          ))}
      </nav>
      <div className={`profile-body ${current.wide ? 'wide' : current === offered[0] ? 'front' : ''}`}>
        <div className="stack">
          {current === offered[0] && <EntityDescription entity={entity} schemas={schemas} />}
          {asOf && !current.showsPast && <p className="notice">This list shows the present.</p>}
          <NamesNotice entity={entity} names={current.names} />
          <EditableNames entity={entity} />
          <ErrorBoundary key={current.id}>
            <Suspense fallback={<Loading />}>
              <current.Panel entity={entity} />
            </Suspense>
          </ErrorBoundary>
        </div>
        {!current.wide && <SidePanel entity={entity} schemas={schemas} />}
      </div>
    </div>
  );
}

function Heading({ entity }: EntityProps): ReactNode {
  const { label } = useRegistry().get(entity.entityType);
  const { platform, deprecation } = entity;
  return (
    <header className="stack tight">
      <div className="profile-heading">
        <EntityIcon entityType={entity.entityType} platform={platform?.urn} size={22} />
        <div className="grow">
          <div className="breadcrumbs">
            {platform && <Link to={pages.browse([platform.urn])}>{platform.displayName}</Link>}
            {entity.path.map((step, at) =>
              parseUrn(step).ok ? <EntityLink key={at} urn={step} bare /> : <span key={at}>{decodeUrnPart(step)}</span>,
            )}
          </div>
          <div className="row wrap">
            <h1>{entity.name}</h1>
            <div className="row">
              <span className="badge">{entity.subtype ?? label}</span>
              <EnvironmentBadge environment={entity.environment} />
              <StatusBadges entity={entity} />
              <FailingAssertions entity={entity} />
              <CopyButton label="Copy URN" text={entity.urn} />
            </div>
          </div>
          {entity.subtitle && entity.path.length === 0 && <p className="muted">{decodeUrnPart(entity.subtitle)}</p>}
        </div>
        <div className="row wrap heading-actions">
          {viewsOf(entity)
            .filter(({ externalUrl }) => safeUrl(externalUrl))
            .map((view) => (
              <OutsideLink key={view.urn} className="button" href={view.externalUrl}>
                <ExternalLink size={14} />
                <span className="label">Open in {view.platform?.displayName ?? 'source'}</span>
              </OutsideLink>
            ))}
          <WatchButton choice={{ urns: [assetOf(entity.urn)] }} label={entity.name} />
          <TimeButton />
          <EntityActions entity={entity} />
        </div>
      </div>
      <NamesBar entity={entity} />
      <LastWrite entity={entity} />
      {deprecation && (
        <div className="notice warning">
          <TriangleAlert size={16} />
          <span className="grow">{deprecation.note || 'This is deprecated.'}</span>
          <FromNames entity={entity} places={deprecation.from} />
          {deprecation.replacement && <EntityLink urn={deprecation.replacement} />}
        </div>
      )}
      <ChecksNotice entity={entity} />
      {!viewsOf(entity).some(({ exists }) => exists) && (
        <p className="notice">The catalog has no metadata for this yet. Other entities may refer to it.</p>
      )}
    </header>
  );
}
