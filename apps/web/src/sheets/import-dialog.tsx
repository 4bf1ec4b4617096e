import { useMutation } from '@tanstack/react-query';
import { useRef, useState, type ReactNode } from 'react';
import type { SheetReport } from '#core/api';
import { ApiError } from '../api/http.js';
import { importSheet, readChosenFile, useImportPreview, type ChosenFile, type OnConflict } from '../api/sheets.js';
import { perform, undoRun } from '../editing/save.js';
import { Dialog } from '../ui/dialog.js';
import { counted } from '../ui/names.js';
import { Failed, Loaded, Loading } from '../ui/states.js';
import { Conflicts, Remarks, SheetChanges } from './report-parts.js';
import './sheets.css';

export default function ImportDialog({ onClose }: { onClose: () => void }): ReactNode {
  const { mutate: choose, data: file, error, isPending } = useMutation({ mutationFn: readChosenFile });
  return (
    <Dialog title="Import CSV" onClose={onClose}>
      <div className="row">
        <label className="button file-button">
          {file ? 'Choose it again, or another' : 'Choose a CSV file'}
          <input
            className="spoken"
            type="file"
            accept=".csv,.tsv,.txt,text/csv"
            onChange={({ target }) => {
              const [chosen] = target.files ?? [];
              if (chosen) choose(chosen);
              // Otherwise the same file, mended, could not be chosen again.
              target.value = '';
            }}
          />
        </label>
        <span className="muted ellipsis">{file?.name ?? 'You see a preview before anything changes.'}</span>
      </div>
      {error && <Failed error={error} />}
      {isPending && <Loading />}
      {file && <ImportPreview key={file.chosenAt} file={file} onDone={onClose} />}
    </Dialog>
  );
}

function ImportPreview({ file, onDone }: { file: ChosenFile; onDone: () => void }): ReactNode {
  const [onConflict, setOnConflict] = useState<OnConflict>('refuse');
  const preview = useImportPreview(file, onConflict);
  // `isPending` changes only with the next render, which a second click can precede.
  const isSent = useRef(false);
  const { mutate, isPending, error } = useMutation({
    mutationFn: ({ plan, counts }: SheetReport) =>
      perform(`import ${counted(counts.changes, 'change')} from ${file.name}`, async () => {
        const { runId } = await importSheet(file, onConflict, plan).catch(explained);
        onDone();
        return runId === undefined ? undefined : () => undoRun(runId);
      }),
    onSettled: () => (isSent.current = false),
  });
  function start(report: SheetReport): void {
    if (!isSent.current) mutate(report);
    isSent.current = true;
  }
  return (
    <>
      {error && <Failed error={error} />}
      <Loaded query={preview}>
        {(report) => {
          const { counts } = report;
          const isBlocked = counts.problems > 0 || (counts.conflicts > 0 && onConflict === 'refuse');
          return (
            <>
              <div className="row">
                <p className="grow" role="status">
                  {counted(counts.rows, 'row')} read. {verdictOf(report, onConflict)}
                </p>
                <button
                  className="button primary"
                  disabled={isBlocked || counts.changes === 0 || isPending || preview.isFetching}
                  onClick={() => start(report)}
                >
                  {isPending ? 'Importing…' : 'Import'}
                </button>
              </div>
              <Remarks noun="problem" remarks={report.problems} count={counts.problems} />
              <Conflicts report={report} choice={onConflict} onChoose={setOnConflict} />
              <Remarks noun="warning" remarks={report.warnings} count={counts.warnings} />
              <SheetChanges changes={report.changes} count={counts.changes} />
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function verdictOf({ counts: { problems, conflicts, changes, assets } }: SheetReport, onConflict: OnConflict): string {
  if (problems > 0) return 'Mend the file, and choose it again.';
  if (conflicts > 0 && onConflict === 'refuse') return 'Choose whose descriptions stand.';
  if (changes === 0) return 'The file changes nothing.';
  return `This makes ${counted(changes, 'change')} to ${counted(assets, 'asset')}, as one run that can be undone.`;
}

/** After any failure the preview is asked for again. */
function explained(error: unknown): never {
  if (error instanceof ApiError && error.status > 0 && error.status < 500) throw error;
  const cause = error instanceof ApiError && error.status > 0 ? error.message : 'No reply came';
  throw new Error(`${cause}. All or a part may be imported: the preview shows what is left.`, { cause: error });
}
