import { useState, type ReactNode } from 'react';
import type { JsonObject } from '#base/json';
import { encodeUrnPart, formatUrn, parseUrn } from '#base/urn';
import type { ModelSchema } from '../api/model.js';
import { useSession } from '../api/session.js';
import { blankRecord } from '../aspect-form/blank-value.js';
import { FieldInputs } from '../aspect-form/value-input.js';
import { EditForm } from '../editing/edit-form.js';
import { EntityField } from '../editing/entity-field.js';
import type { Edit } from '../editing/patches.js';
import { stampNow } from '../editing/stamp.js';
import { fetchStored } from '../editing/stored-entity.js';
import { useRegistry, type CreateProps } from '../registry/entity-registry.js';
import { words } from '../ui/names.js';
import { NameField } from './name-field.js';
import type { Naming } from './naming.js';

interface CreateFormProps extends CreateProps {
  readonly model: ModelSchema;
  readonly entityType: string;
  readonly naming: Naming;
}

/** Asks for the name, description and parent, the parts of the key, and whatever else the naming aspect requires. */
export function CreateForm({
  model,
  entityType,
  naming: { aspect, nameField, parent },
  onCreated,
}: CreateFormProps): ReactNode {
  const { label, map } = useRegistry().get(entityType);
  const [typed, setTyped] = useState('');
  const [description, setDescription] = useState('');
  const [parentUrn, setParentUrn] = useState<string>();
  const [keyTexts, setKeyTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const [others, setOthers] = useState(() => blankRecord(model, aspect.record, stampNow()));

  const name = typed.trim();
  const keyFields = model.aspectsOf(entityType)[0]?.record.fields ?? [];
  const keyText = (field: string): string => keyTexts.get(field) ?? (field === keyFields.at(-1)?.name ? name : '');
  const parts = keyFields.map((field) => keyText(field.name).trim());
  const urn = formatUrn(
    entityType,
    parts.map((part) => (parseUrn(part).ok ? part : encodeUrnPart(part))),
  );
  const hasKey = parts.every(Boolean);
  const isDenied = useSession(hasKey ? urn : undefined).data?.actions.includes('WRITE') === false && hasKey;

  const mapped = map({ urn, exists: false, displayName: name, platform: null, aspects: [] }).descriptionField;
  const { field = 'description', required = {} } = mapped?.aspectName === aspect.name ? mapped : {};
  const asked = [nameField, field, parent?.field, ...Object.keys(required)];
  const otherFields = aspect.record.fields.filter(
    (each) => Object.hasOwn(others, each.name) && !asked.includes(each.name),
  );

  async function edits(): Promise<Edit[]> {
    if ((await fetchStored(urn, [aspect.name])).aspects[aspect.name])
      throw new Error(`${urn} exists already. Open that one, or give this one another identifier.`);
    const value: JsonObject = { ...others, ...required, [nameField]: name };
    if (description.trim()) value[field] = description;
    if (parent && parentUrn) value[parent.field] = parentUrn;
    return [{ urn, aspectName: aspect.name, value }];
  }

  return (
    <EditForm
      summary={`create the ${label.toLowerCase()} “${name}”`}
      edits={edits}
      verb={`Create ${label.toLowerCase()}`}
      blocker={isDenied ? 'You do not have permission to create this.' : undefined}
      onSaved={() => onCreated(urn)}
    >
      <NameField entityType={entityType} urn={urn} isNew value={typed} onChange={setTyped} />
      {aspect.record.fields.some((each) => each.name === field) && (
        <label className="form-field">
          <span>{words(field)}</span>
          <textarea
            rows={4}
            placeholder="Markdown"
            value={description}
            onChange={({ target }) => setDescription(target.value)}
          />
        </label>
      )}
      {parent && (
        <EntityField
          label="Parent"
          entityTypes={parent.entityTypes}
          urn={parentUrn}
          onChange={(choice) => setParentUrn(choice?.urn)}
        />
      )}
      {otherFields.length > 0 && (
        <FieldInputs
          model={model}
          aspect={aspect}
          path={[]}
          label=""
          fields={otherFields}
          value={others}
          onChange={setOthers}
        />
      )}
      {keyFields.map((key) => (
        <label className="form-field" key={key.name}>
          <span>{keyFields.length === 1 ? 'Identifier' : `Key: ${words(key.name)}`}</span>
          <input
            className="mono"
            required
            pattern=".*\S.*"
            value={keyText(key.name)}
            onChange={({ target }) => setKeyTexts(new Map(keyTexts).set(key.name, target.value))}
          />
        </label>
      ))}
      {hasKey && (
        <p className="muted small">
          Recipes and programs will know it as <code>{urn}</code>, also after a rename.
        </p>
      )}
    </EditForm>
  );
}
