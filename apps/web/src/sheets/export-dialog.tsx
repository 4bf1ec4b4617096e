import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SearchParams } from '../api/search.js';
import { exportSheet } from '../api/sheets.js';
import { Dialog } from '../ui/dialog.js';
import { downloadCsv } from '../ui/download.js';
import { counted } from '../ui/names.js';
import { Failed } from '../ui/states.js';

const KINDS = [
  { kind: 'assets', about: 'A row for each result, with its description, owners, tags and terms.' },
  { kind: 'columns', about: 'A row for each column of the results, with its description, tags and terms.' },
] as const;

export default function ExportDialog({ search, onClose }: { search: SearchParams; onClose: () => void }): ReactNode {
  const { mutate, isPending, variables, data, error } = useMutation({
    async mutationFn(kind: 'assets' | 'columns') {
      const { csv, rows } = await exportSheet(search, kind === 'columns');
      if (rows > 0) downloadCsv(`${kind}.csv`, csv);
      return rows > 0 ? `Saved ${counted(rows, 'row')} as ${kind}.csv.` : `This search has no ${kind} to export.`;
    },
  });
  return (
    <Dialog title="Export CSV" onClose={onClose}>
      <div className="panel list">
        {KINDS.map(({ kind, about }) => (
          <div key={kind} className="padded row">
            <p className="grow">{about}</p>
            <button className="button" disabled={isPending} onClick={() => mutate(kind)}>
              {isPending && variables === kind ? 'Exporting…' : `Export ${kind}`}
            </button>
          </div>
        ))}
      </div>
      {error && <Failed error={error} retry={() => mutate(variables)} />}
      {data && (
        <p className="notice" role="status">
          {data}
        </p>
      )}
      <div className="stack tight muted">
        <p>Edit the file in a spreadsheet, save it as CSV UTF-8, and bring it back with Import CSV.</p>
        <p>
          Write owners, tags and terms by name, with semicolons between them:{' '}
          <code>Mei Chen (data steward); analytics</code>. Emptying a cell removes what it held. Rows and columns that
          you delete change nothing.
        </p>
        <p>
          Leave <code>urn</code> and <code>exported</code> as they are. They tell your edits from what others change
          meanwhile.
        </p>
      </div>
    </Dialog>
  );
}
