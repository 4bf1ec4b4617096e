import { Download, Upload } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import type { SearchParams } from '../api/search.js';

const ExportDialog = lazy(() => import('./export-dialog.js'));
const ImportDialog = lazy(() => import('./import-dialog.js'));

export function SheetButtons({ search }: { search: SearchParams }): ReactNode {
  const [open, setOpen] = useState<'export' | 'import'>();
  const close = (): void => setOpen(undefined);
  return (
    <>
      <button className="button" onClick={() => setOpen('export')}>
        <Download size={14} />
        Export CSV
      </button>
      <button className="button" onClick={() => setOpen('import')}>
        <Upload size={14} />
        Import CSV
      </button>
      <Suspense>
        {open === 'export' && <ExportDialog search={search} onClose={close} />}
        {open === 'import' && <ImportDialog onClose={close} />}
      </Suspense>
    </>
  );
}
