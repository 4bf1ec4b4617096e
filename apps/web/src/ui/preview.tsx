import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { decodeUrnPart, entityTypeOf, parseUrn } from '#base/urn';
import { useRegistry, type EntityProps, type PreviewProps } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { Chips } from './chip.js';
import { firstLine } from './first-line.js';
import { EntityIcon, EntityName, useEntityPage } from './links.js';
import { splitName } from './names.js';
import { FailureMark } from './states.js';
import { useAssetPreview } from '../registry/use-asset-preview.js';

/** The last word of an identifier if it is short, else its last letters. */
const KEPT_ENDING = /[._-][^._-]{3,8}$|.{0,6}$/su;

interface EntityPreviewProps extends Partial<PreviewProps> {
  readonly urn: string;
  /** Shown until it has loaded. */
  readonly name?: string;
  /** All the URNs of an asset. */
  readonly names?: readonly string[];
}

/** Shows any entity through the preview that the registry has for its type. */
export function EntityPreview({ urn, name, names, variant = 'card', ...rest }: EntityPreviewProps): ReactNode {
  const entry = useRegistry().get(entityTypeOf(urn));
  return <entry.Preview entity={useAssetPreview(urn, names, name)} variant={variant} {...rest} />;
}

export function PreviewList({ urns }: { urns: readonly string[] }): ReactNode {
  return (
    <div className="panel list">
      {[...new Set(urns)].map((urn) => (
        <EntityPreview key={urn} urn={urn} />
      ))}
    </div>
  );
}

/** The preview of every type whose entry has none of its own. */
export function Preview({ entity, variant, title, badge, excerpt, children }: PreviewProps): ReactNode {
  const isCard = variant === 'card';
  const page = useEntityPage(entity.urn, isCard ? {} : { tab: 'lineage' });
  const text = excerpt || firstLine(entity.description ?? '');
  return (
    <article className={`preview ${variant}`}>
      <EntityIcon entityType={entity.entityType} platform={entity.platform?.urn} />
      <div className="preview-body">
        <div className="preview-heading">
          <FailureMark error={entity.failure} />
          <Link className="preview-name ellipsis" to={page} title={entity.subtitle ?? entity.name}>
            {isCard ? (title ?? entity.name) : <MiddleEllipsis text={splitName(entity.name).own} />}
          </Link>
          <EnvironmentBadge environment={entity.environment} />
          {isCard && <StatusBadges entity={entity} />}
          {badge}
        </div>
        <div className="muted small ellipsis">
          {isCard ? <Breadcrumbs entity={entity} /> : <ShortBreadcrumbs entity={entity} />}
        </div>
        {isCard && text && <p className="preview-text">{text}</p>}
        {children}
      </div>
      {isCard && <Chips urns={[...entity.tags, ...entity.terms].map(({ urn }) => urn)} max={3} />}
    </article>
  );
}

/** Identifiers of neighbours often differ only in how they end, so what does not fit is cut from the middle. */
function MiddleEllipsis({ text }: { text: string }): ReactNode {
  if (text.includes(' ')) return text;
  const cut = text.search(KEPT_ENDING);
  return (
    <>
      <span className="spoken">{text}</span>
      <span className="both-ends" aria-hidden>
        <span>{text.slice(0, cut)}</span>
        <span>{text.slice(cut)}</span>
      </span>
    </>
  );
}

export function StatusBadges({ entity }: EntityProps): ReactNode {
  return (
    <>
      {entity.deprecation && <span className="badge warning">Deprecated</span>}
      {entity.removed && <span className="badge danger">Removed</span>}
    </>
  );
}

const isProduction = (environment: string | undefined): boolean => /^pro?d$/i.test(environment ?? '');

/** Most of a catalog is production, so only the other environments stand out. */
export function EnvironmentBadge({ environment }: { environment: string | undefined }): ReactNode {
  return environment && !isProduction(environment) && <span className="badge environment">{environment}</span>;
}

/** A step of a path: an entity, or a folder's name. */
export function Step({ step }: { step: string }): ReactNode {
  return parseUrn(step).ok ? <EntityName urn={step} /> : decodeUrnPart(step);
}

function platformsOf(entity: EntityView): string {
  return [...new Set([entity, ...(entity.twins ?? [])].flatMap(({ platform }) => platform?.displayName ?? []))].join(
    ' + ',
  );
}

function Breadcrumbs({ entity }: EntityProps): ReactNode {
  const { label } = useRegistry().get(entity.entityType);
  return (
    <>
      {[entity.subtype ?? label, platformsOf(entity), isProduction(entity.environment) && entity.environment]
        .filter(Boolean)
        .join(' · ')}
      {entity.path.map((step, at) => (
        <Fragment key={at}>
          {at === 0 ? ' · ' : ' / '}
          <Step step={step} />
        </Fragment>
      ))}
      {entity.path.length === 0 && entity.subtitle && ` · ${decodeUrnPart(entity.subtitle)}`}
    </>
  );
}

function ShortBreadcrumbs({ entity }: EntityProps): ReactNode {
  const { label } = useRegistry().get(entity.entityType);
  const step = entity.path.at(-1) ?? splitName(entity.name).parent;
  return (
    <>
      {entity.platform && `${platformsOf(entity)} · `}
      {step ? <Step step={step} /> : (entity.subtype ?? label)}
    </>
  );
}
