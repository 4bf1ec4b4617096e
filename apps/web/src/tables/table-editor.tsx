import { TableProperties, TriangleAlert } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { metadataOf, tableIdOf, type TableMetadata } from '#core/tables';
import { useAsOf } from '../address.js';
import { perform } from '../editing/save.js';
import { useSaving } from '../editing/use-saving.js';
import { useHistory } from '../api/log.js';
import { refreshAll } from '../api/query-client.js';
import { useEditBlocker } from '../api/session.js';
import { TableConflict } from '../api/tables.js';
import { Byline, Differences } from '../history/change-list.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { useFocusAfter } from '../ui/focus.js';
import { Empty, Failed, Loaded } from '../ui/states.js';
import { applyAction, type ActOptions, type TableAction } from './actions.js';
import { ColumnsEditor } from './columns-editor.js';
import { PropertiesEditor } from './properties-editor.js';

export default function TableEditor({ entity: { urn, aspects } }: EntityProps): ReactNode {
  const stored = aspects.get('druidTableSpec');
  const table = useMemo(() => {
    const id = tableIdOf(urn);
    return id && stored && metadataOf(id, stored);
  }, [urn, stored]);
  // If the table is deleted meanwhile, its editor stays, with what the user has typed.
  const [lastSeen, setLastSeen] = useState(table);
  if (table && table !== lastSeen) setLastSeen(table);
  const shown = useAsOf() ? table : (table ?? lastSeen);
  return shown ? (
    <Editor urn={urn} table={shown} isDeleted={!table} />
  ) : (
    <Empty icon={TableProperties} title="Druid's catalog has no entry for this table" />
  );
}

function Editor({ urn, table, isDeleted }: { urn: string; table: TableMetadata; isDeleted: boolean }): ReactNode {
  const denied = useEditBlocker(urn) ?? (isDeleted ? 'This table has been deleted' : undefined);
  const saving = useSaving({
    async mutationFn({ action, version = table.updateTime }: ActOptions & { action: TableAction }) {
      const summary = `${action.summary} in ${table.id.name}`;
      // A conflict is shown with the table as it is now.
      await perform(summary, () => applyAction(urn, table.spec, version, action)).catch(async (error: unknown) => {
        if (error instanceof TableConflict) await refreshAll();
        throw error;
      });
    },
    summaryOf: ({ action }) => action.summary,
    onSaved: (_nothing, { onDone }) => onDone?.(),
  });
  const { error, variables, isPending } = saving;
  const blocker = denied ?? (isPending ? 'Saving…' : undefined);
  const usedRef = useFocusAfter(isPending);

  function act(action: TableAction, options?: ActOptions): void {
    usedRef.current = document.activeElement as HTMLElement | null;
    saving.mutate({ action, ...options });
  }
  function discard(): void {
    variables?.onDone?.();
    saving.reset();
  }

  return (
    <>
      {isDeleted && (
        <p className="notice warning pinned" role="alert">
          This table has been deleted, and is shown as it last was.
          {error && ` Your change is not saved: ${variables.action.summary}.`}
        </p>
      )}
      {error && !isDeleted && (
        <div className="pinned">
          {error instanceof TableConflict ? (
            <Conflict
              urn={urn}
              seenVersion={error.seenVersion}
              action={variables.action}
              warning={variables.action.warning?.(table.spec)}
              onRetry={() => saving.mutate({ ...variables, version: undefined })}
              onDiscard={discard}
            />
          ) : (
            <Failed error={error} />
          )}
        </div>
      )}
      <ColumnsEditor table={table} blocker={blocker} act={act} />
      <PropertiesEditor table={table} blocker={blocker} act={act} />
    </>
  );
}

interface ConflictProps {
  readonly urn: string;
  readonly seenVersion: number;
  readonly action: TableAction;
  readonly warning: string | undefined;
  readonly onRetry: () => void;
  readonly onDiscard: () => void;
}

function Conflict({ urn, seenVersion, action, warning, onRetry, onDiscard }: ConflictProps): ReactNode {
  const history = useHistory(urn, 'druidTableSpec');
  const theirs = history.data?.filter(({ version }) => version > seenVersion);
  const times = theirs && theirs.length > 1 ? `${theirs.length} times ` : '';
  return (
    <section className="conflict stack tight" role="alert" aria-label="Conflict">
      <h2 className="row">
        <TriangleAlert size={16} />
        This table was changed {times}while you were editing
      </h2>
      <div className="stack tight their-changes" role="group" aria-label="Their changes" tabIndex={0}>
        <Loaded query={{ ...history, data: theirs }}>
          {(changes) =>
            changes.map((change) => (
              <div key={change.sequence} className="panel padded stack tighter">
                <Byline moment={change} />
                <Differences changes={[change]} />
              </div>
            ))
          }
        </Loaded>
      </div>
      <div className="row wrap">
        <p className="grow">
          Your change is not saved: <strong>{action.summary}</strong>. {warning}
        </p>
        <button className="button" onClick={onDiscard}>
          Discard mine
        </button>
        <button className="button primary" onClick={onRetry}>
          {warning ? 'Replace theirs with mine' : 'Apply mine on top'}
        </button>
      </div>
    </section>
  );
}
