import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pages, useAddress } from '../address.js';
import { useModel, type ModelSchema } from '../api/model.js';
import { useRegistry } from '../registry/entity-registry.js';
import { PageHeading } from '../ui/controls.js';
import { Loaded } from '../ui/states.js';
import { CreateForm } from './create-form.js';
import { isCurated, namingOf } from './naming.js';

export default function CreatePage(): ReactNode {
  return (
    <div className="stack narrow-page">
      <PageHeading title="Create">What people keep in the catalog, beside what connectors send.</PageHeading>
      <Loaded query={useModel()}>{(model) => <Kinds model={model} />}</Loaded>
    </div>
  );
}

function Kinds({ model }: { model: ModelSchema }): ReactNode {
  const address = useAddress();
  const registry = useRegistry();
  const navigate = useNavigate();
  const onCreated = (urn: string): void => void navigate(pages.entity(urn));
  const kinds = model.definition.entities
    .flatMap(({ name: entityType }) => {
      const entry = registry.get(entityType);
      const naming = isCurated(model, entityType, entry) ? namingOf(model, entityType) : undefined;
      const form = entry.CreateForm ? (
        <entry.CreateForm onCreated={onCreated} />
      ) : (
        naming && <CreateForm model={model} entityType={entityType} naming={naming} onCreated={onCreated} />
      );
      return form ? { ...entry, entityType, form } : [];
    })
    .sort((a, b) => a.label.localeCompare(b.label));
  const chosen = kinds.find(({ entityType }) => entityType === address.get('type'));
  return (
    <>
      <div className="row wrap" role="group" aria-label="What to create">
        {kinds.map(({ entityType, label, icon: Icon }) => (
          <button
            key={entityType}
            className="button"
            aria-pressed={entityType === chosen?.entityType}
            onClick={() => address.replace({ type: entityType })}
          >
            <Icon size={14} />
            {label}
          </button>
        ))}
      </div>
      {chosen && (
        <div className="panel padded" key={chosen.entityType}>
          {chosen.form}
        </div>
      )}
    </>
  );
}
