import { useMutation } from '@tanstack/react-query';
import { TableProperties, TriangleAlert } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { metadataOf, tableIdOf, type TableMetadata } from '#tables';
import { useHistory } from '../api/log.js';
import { refreshAll } from '../api/query-client.js';
import { useEditBlocker } from '../api/session.js';
import { TableConflict } from '../api/tables.js';
import { Byline, Differences } from '../history/change-list.js';
import type { EntityProps } from '../registry/entity-registry.js';
import { Empty, Failed, Loaded } from '../ui/states.js';
import { applyAction, type TableAction } from './actions.js';
import { ColumnsEditor } from './columns-editor.js';
import { PropertiesEditor } from './properties-editor.js';

export default function TableEditor({ entity: { urn, aspects } }: EntityProps): ReactNode {
  const stored = aspects.get('druidTableSpec');
  const table = useMemo(() => {
    const id = tableIdOf(urn);
    return id && stored && metadataOf(id, stored);
  }, [urn, stored]);
  return table ? (
    <Editor urn={urn} table={table} />
  ) : (
    <Empty icon={TableProperties} title="Druid's catalog has no entry for this table" />
  );
}

function Editor({ urn, table }: { urn: string; table: TableMetadata }): ReactNode {
  const denied = useEditBlocker(urn);
  const [resets, setResets] = useState(0);
  const saving = useMutation({
    mutationFn: ({ action, version }: { action: TableAction; version: number }) =>
      applyAction(urn, table.spec, version, action),
    onSuccess: () => setResets(resets + 1),
    onSettled: refreshAll,
  });
  const { error, variables, isPending } = saving;
  const blocker = denied ?? (isPending ? 'Saving…' : undefined);
  const act = (action: TableAction, version = table.updateTime): void => saving.mutate({ action, version });
  return (
    <>
      {error instanceof TableConflict && variables ? (
        <Conflict
          urn={urn}
          seenVersion={error.seenVersion}
          action={variables.action}
          onRetry={() => act(variables.action)}
          onDiscard={saving.reset}
        />
      ) : (
        error && <Failed error={error} />
      )}
      <ColumnsEditor table={table} blocker={blocker} act={act} resets={resets} />
      <PropertiesEditor key={resets} table={table} blocker={blocker} act={act} />
    </>
  );
}

interface ConflictProps {
  readonly urn: string;
  readonly seenVersion: number;
  readonly action: TableAction;
  readonly onRetry: () => void;
  readonly onDiscard: () => void;
}

function Conflict({ urn, seenVersion, action, onRetry, onDiscard }: ConflictProps): ReactNode {
  return (
    <section className="conflict stack tight" role="alert" aria-label="Conflict">
      <h2 className="row">
        <TriangleAlert size={16} />
        This table was changed while you were editing
      </h2>
      <Loaded query={useHistory(urn, 'druidTableSpec')}>
        {(changes) =>
          changes
            .filter(({ version }) => version > seenVersion)
            .map((change) => (
              <div key={change.sequence} className="panel padded stack tighter">
                <Byline moment={change} />
                <Differences changes={[change]} />
              </div>
            ))
        }
      </Loaded>
      <div className="row wrap">
        <p className="grow">
          Your change is not saved: <strong>{action.summary}</strong>.
        </p>
        <button className="button" onClick={onDiscard}>
          Discard mine
        </button>
        <button className="button primary" onClick={onRetry}>
          Apply mine on top
        </button>
      </div>
    </section>
  );
}
