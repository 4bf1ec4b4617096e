import type { ReactNode } from 'react';
import type { SearchHit } from '#core/api';
import { assetsInDomain } from '../search/filter-text.js';
import { Matching } from '../search/matching.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Chips } from '../ui/chip.js';
import { useAssetPreview } from '../registry/use-asset-preview.js';

export function DomainAssets({ entity: { urn } }: EntityProps): ReactNode {
  return (
    <Matching filter={assetsInDomain(urn)} empty="No assets" detail={(hit) => <Subdomain hit={hit} domain={urn} />} />
  );
}

/** Says why an asset is listed that is not in the domain itself. */
function Subdomain({ hit, domain }: { hit: SearchHit; domain: string }): ReactNode {
  const domains = useAssetPreview(hit.urn, hit.names).domains.map(({ urn }) => urn);
  if (domains.length === 0 || domains.includes(domain)) return null;
  return (
    <div className="row small preview-detail">
      <span className="muted">In</span>
      <Chips urns={domains} max={3} />
    </div>
  );
}
