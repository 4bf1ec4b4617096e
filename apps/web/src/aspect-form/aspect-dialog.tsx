import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import type { JsonObject } from '#base/json';
import { graphql, WriteConflict } from '../api/http.js';
import { useModel, type AspectSchema, type ModelSchema } from '../api/model.js';
import { EditForm } from '../editing/edit-form.js';
import type { Edit } from '../editing/patches.js';
import { stampNow } from '../editing/stamp.js';
import type { ActionProps } from '../editing/entity-actions.js';
import { Dialog } from '../ui/dialog.js';
import { words } from '../ui/names.js';
import { Loaded } from '../ui/states.js';
import { blankRecord } from './blank-value.js';
import { operationsBetween } from './operations-between.js';
import { FieldInputs } from './value-input.js';

type Stored = { readonly value: JsonObject; readonly version: number } | null;

const ASPECT = `query ($urn: String!, $name: String!) { entity(urn: $urn) { aspects(names: [$name]) { value version } } }`;

/** Edits any versioned aspect but the key, in a form made from its schema. */
export default function AspectDialog({ entity, onClose }: ActionProps): ReactNode {
  const [chosen, setChosen] = useState('');
  return (
    <Dialog title={`Edit an aspect of ${entity.name}`} onClose={onClose}>
      <Loaded query={useModel()}>
        {(model) => {
          const aspects = model
            .aspectsOf(entity.entityType)
            .filter(({ timeseries }, at) => at > 0 && !timeseries)
            .sort((a, b) => a.name.localeCompare(b.name));
          const aspect = aspects.find(({ name }) => name === chosen);
          const group = (label: string, isStored: boolean): ReactNode => (
            <optgroup label={label}>
              {aspects
                .filter(({ name }) => entity.aspects.has(name) === isStored)
                .map(({ name }) => (
                  <option key={name} value={name}>
                    {words(name)}
                  </option>
                ))}
            </optgroup>
          );
          return (
            <>
              <select aria-label="Aspect" value={chosen} onChange={({ target }) => setChosen(target.value)}>
                <option value="">Choose an aspect</option>
                {group('Stored', true)}
                {group('Not set', false)}
              </select>
              {aspect && <Aspect key={chosen} entity={entity} model={model} aspect={aspect} onClose={onClose} />}
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

interface AspectProps extends ActionProps {
  readonly model: ModelSchema;
  readonly aspect: AspectSchema;
}

async function fetchAspect(urn: string, name: string): Promise<Stored> {
  return (await graphql<{ entity: { aspects: Stored[] } }>(ASPECT, { urn, name })).entity.aspects[0] ?? null;
}

function Aspect(props: AspectProps): ReactNode {
  const { entity, aspect } = props;
  const query = useQuery({
    queryKey: ['edited aspect', entity.urn, aspect.name],
    queryFn: () => fetchAspect(entity.urn, aspect.name),
    gcTime: 0,
  });
  return <Loaded query={query}>{(latest) => <AspectForm {...props} latest={latest} />}</Loaded>;
}

function AspectForm({ entity, model, aspect, latest, onClose }: AspectProps & { latest: Stored }): ReactNode {
  const { urn } = entity;
  const startOf = (stored: Stored): JsonObject => stored?.value ?? blankRecord(model, aspect.record, stampNow());
  const [base, setBase] = useState(latest);
  const [value, setValue] = useState(() => startOf(base));
  const [deleting, setDeleting] = useState(false);
  const isStale = latest?.version !== base?.version;
  const subject = `${words(aspect.name).toLowerCase()} of ${entity.name}`;

  // Once the user has been told of another's change, theirs applies on top of it.
  const ifVersion = latest?.version ?? -1;
  function edits(): Edit[] {
    if (deleting) return [{ urn, deletes: aspect.name, ifVersion }];
    if (!base && latest) throw new WriteConflict('Somebody has created it meanwhile. Load theirs, and edit that.');
    if (!base || !latest) return [{ urn, aspectName: aspect.name, value }];
    const operations = operationsBetween(base.value, value);
    return operations.length === 0
      ? []
      : [{ urn, aspectName: aspect.name, operations, arrayPrimaryKeys: {}, ifVersion }];
  }
  function reload(): void {
    setBase(latest);
    setValue(startOf(latest));
  }

  return (
    <EditForm
      summary={`${deleting ? 'delete' : 'edit'} the ${subject}`}
      edits={edits}
      verb={deleting ? 'Delete aspect' : isStale ? 'Apply mine on top' : 'Save'}
      isDestructive={deleting}
      onSaved={onClose}
      onCancel={onClose}
    >
      {aspect.record.doc && <p className="muted">{aspect.record.doc}</p>}
      {!deleting && (
        <FieldInputs
          key={base?.version}
          model={model}
          aspect={aspect}
          path={[]}
          label=""
          fields={aspect.record.fields}
          value={value}
          onChange={setValue}
        />
      )}
      {base && (
        <label className="row muted">
          <input type="checkbox" checked={deleting} onChange={({ target }) => setDeleting(target.checked)} />
          Delete the whole aspect
        </label>
      )}
      {isStale && (
        <div className="notice warning" role="alert" aria-label="Conflict">
          <span className="grow">
            This was {latest ? 'changed' : 'deleted'} while you were editing. Yours is not saved.
          </span>
          <button type="button" className="button" onClick={reload}>
            Discard mine and load theirs
          </button>
        </div>
      )}
    </EditForm>
  );
}
