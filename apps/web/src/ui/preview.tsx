import { useQueries } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { Link } from 'react-router';
import { entityTypeOf, parseUrn } from '#base/urn';
import { useRegistry, type EntityProps, type PreviewProps } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { previewQuery, usePreview } from '../registry/use-entity.js';
import { Chips } from './chip.js';
import { EntityIcon, EntityName, useEntityPage } from './links.js';
import { splitName } from './names.js';
import { FailureMark } from './states.js';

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
export function EntityPreview({ urn, name, names = [], variant = 'card', ...rest }: EntityPreviewProps): ReactNode {
  const registry = useRegistry();
  const entry = registry.get(entityTypeOf(urn));
  const primary = usePreview(urn, name);
  const lookups = useQueries({
    queries: names.filter((each) => each !== urn).map((each) => previewQuery(registry, each)),
  });
  const views = [primary, ...lookups.flatMap(({ data }) => data ?? [])];
  const entity = {
    ...combined(primary, views),
    failure: primary.failure ?? lookups.find(({ error }) => error)?.error ?? undefined,
  };
  const platforms = [...new Set(views.flatMap(({ platform }) => platform?.displayName ?? []))];
  return <entry.Preview entity={entity} platforms={platforms} variant={variant} {...rest} />;
}

/** What a card shows of an asset, from whichever of its names has it. */
function combined(primary: EntityView, views: readonly EntityView[]): EntityView {
  return {
    ...primary,
    description: views.find(({ description }) => description)?.description,
    deprecation: views.find(({ deprecation }) => deprecation)?.deprecation,
    tags: views.flatMap(({ tags }) => tags),
    terms: views.flatMap(({ terms }) => terms),
  };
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
export function Preview({ entity, platforms = [], variant, title, excerpt, children }: PreviewProps): ReactNode {
  const isCard = variant === 'card';
  const page = useEntityPage(entity.urn, isCard ? {} : { tab: 'lineage' });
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
        </div>
        <div className="muted small ellipsis">
          {isCard ? (
            <Breadcrumbs entity={entity} platforms={platforms} />
          ) : (
            <ShortBreadcrumbs entity={entity} platforms={platforms} />
          )}
        </div>
        {isCard && entity.description && <p className="preview-text">{excerpt || firstLine(entity.description)}</p>}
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

function Step({ step }: { step: string }): ReactNode {
  return parseUrn(step).ok ? <EntityName urn={step} /> : step;
}

interface BreadcrumbsProps extends EntityProps {
  readonly platforms: readonly string[];
}

function Breadcrumbs({ entity, platforms }: BreadcrumbsProps): ReactNode {
  const { label } = useRegistry().get(entity.entityType);
  return (
    <>
      {[entity.subtype ?? label, platforms.join(' + '), isProduction(entity.environment) && entity.environment]
        .filter(Boolean)
        .join(' · ')}
      {entity.path.map((step, at) => (
        <Fragment key={at}>
          {at === 0 ? ' · ' : ' / '}
          <Step step={step} />
        </Fragment>
      ))}
      {entity.path.length === 0 && entity.subtitle && ` · ${entity.subtitle}`}
    </>
  );
}

function ShortBreadcrumbs({ entity, platforms }: BreadcrumbsProps): ReactNode {
  const { label } = useRegistry().get(entity.entityType);
  const step = entity.path.at(-1) ?? splitName(entity.name).parent;
  return (
    <>
      {platforms.length > 0 && `${platforms.join(' + ')} · `}
      {step ? <Step step={step} /> : (entity.subtype ?? label)}
    </>
  );
}

/** The first paragraph of Markdown, without its most common marks. It is shown as text. */
export function firstLine(markdown: string): string {
  const [paragraph = ''] = markdown
    .trim()
    .slice(0, 400)
    .split(/\n\s*\n/);
  return paragraph.replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1').replace(/^#+\s|\*\*|`/g, '');
}
