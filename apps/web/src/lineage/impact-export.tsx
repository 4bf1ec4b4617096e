import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AffectedAsset } from '#core/api';
import { useRegistry } from '../registry/entity-registry.js';
import { previewQuery } from '../registry/use-entity.js';
import { downloadCsv } from '../ui/download.js';
import { Failed } from '../ui/states.js';
import type { NameOf } from './impact-names.js';

interface ExportProps {
  readonly assets: readonly AffectedAsset[];
  readonly nameOf: NameOf;
  readonly isOfColumn: boolean;
  readonly fileName: string;
}

export function ImpactExport({ assets, nameOf, isOfColumn, fileName }: ExportProps): ReactNode {
  const registry = useRegistry();
  const client = useQueryClient();
  const exporting = useMutation({
    mutationFn: async () => {
      const rows = assets.map(async (asset) => {
        const views = await Promise.all(asset.names.map((name) => client.fetchQuery(previewQuery(registry, name))));
        return { ...asset, platforms: [...new Set(views.flatMap(({ platform }) => platform?.displayName ?? []))] };
      });
      const [{ impactCsv }, loaded] = await Promise.all([import('./impact-csv.js'), Promise.all(rows)]);
      downloadCsv(fileName, impactCsv(loaded, nameOf, isOfColumn));
    },
  });
  return (
    <>
      {exporting.error && <Failed error={exporting.error} retry={() => exporting.mutate()} />}
      <button className="button" disabled={exporting.isPending} onClick={() => exporting.mutate()}>
        <Download size={14} />
        Export CSV
      </button>
    </>
  );
}
