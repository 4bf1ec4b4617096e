import { useQuery } from '@tanstack/react-query';
import { Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { fetchBatched } from '../api/entities.js';
import { TextInput, UrnInput } from '../aspect-form/scalar-inputs.js';
import { EditForm } from '../editing/edit-form.js';
import type { ActionProps } from '../editing/entity-actions.js';
import type { Edit } from '../editing/patches.js';
import { ignoreSecondClick } from '../editing/second-click.js';
import { patchAt } from '../editing/statement-edits.js';
import { usePreview } from '../registry/use-entity.js';
import { IconButton } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { Loaded } from '../ui/states.js';

interface Definition {
  readonly valueType?: string;
  readonly description?: string;
  readonly cardinality?: string;
  readonly immutable?: boolean;
  readonly typeQualifier?: { allowedTypes?: string[] };
  readonly allowedValues?: { value: Record<string, string | number>; description?: string }[];
}

type Props = ActionProps & { readonly urn: string };

/** `number` for `urn:li:dataType:datahub.number`. */
const unqualified = (typeUrn = ''): string => typeUrn.replace(/^urn:li:\w+:(datahub\.)?/, '');

/** Sets the structured property `urn`, with the inputs that its definition asks for. */
export default function PropertyDialog(props: Props): ReactNode {
  const { urn, onClose } = props;
  const { name } = usePreview(urn);
  const definition = useQuery({
    queryKey: ['property definition', urn],
    async queryFn(): Promise<Definition> {
      const stored = (await fetchBatched(urn, ['propertyDefinition']))?.aspects[0]?.value;
      if (!stored) throw new Error(`${urn} has no definition, so it cannot be set.`);
      return stored;
    },
  });
  return (
    <Dialog title={name} onClose={onClose}>
      <Loaded query={definition}>{(loaded) => <PropertyForm {...props} name={name} definition={loaded} />}</Loaded>
    </Dialog>
  );
}

function PropertyForm({
  entity,
  urn,
  name,
  definition,
  onClose,
}: Props & { name: string; definition: Definition }): ReactNode {
  const assigned = entity.structuredProperties.filter((property) => property.urn === urn);
  const [texts, setTexts] = useState(assigned[0]?.values.map(String) ?? ['']);
  const isMultiple = definition.cardinality === 'MULTIPLE';
  function edits(): Edit[] {
    const isNumber = unqualified(definition.valueType) === 'number';
    const given = [...new Set(texts)].filter((text) => text.trim() !== '');
    if (given.length === 0) throw new Error('Give it a value, or remove the property.');
    const values = given.map((text) => (isNumber ? { double: Number(text) } : { string: text }));
    const places = assigned.flatMap(({ from }) => from);
    return (places.length > 0 ? places : [{ urn: entity.urn, aspect: 'structuredProperties' }]).map((place) =>
      patchAt(place, 'add', ['properties', urn, 'values'], values),
    );
  }
  return (
    <EditForm
      summary={`set “${name}” on ${entity.name}`}
      edits={edits}
      verb="Save"
      onSaved={onClose}
      onCancel={onClose}
    >
      {definition.description && <p className="muted pre-line">{definition.description}</p>}
      {definition.immutable && <p className="notice warning">Once it is set, this property cannot be changed.</p>}
      <div className="stack tight">
        {texts.map((text, at) => (
          <div className="row" key={at}>
            <div className="grow form-field">
              <ValueField
                label={isMultiple ? `Value ${at + 1}` : 'Value'}
                definition={definition}
                text={text}
                onChange={(next) => setTexts(texts.with(at, next))}
              />
            </div>
            {texts.length > 1 && (
              <span onClick={ignoreSecondClick}>
                <IconButton
                  icon={X}
                  label={`Remove value ${at + 1}`}
                  onClick={() => setTexts(texts.toSpliced(at, 1))}
                />
              </span>
            )}
          </div>
        ))}
      </div>
      {isMultiple && (
        <div>
          <button type="button" className="button small" onClick={() => setTexts([...texts, ''])}>
            <Plus size={13} />
            Add a value
          </button>
        </div>
      )}
    </EditForm>
  );
}

interface ValueFieldProps {
  readonly label: string;
  readonly definition: Definition;
  readonly text: string;
  readonly onChange: (text: string) => void;
}

function ValueField({
  label,
  definition: { valueType, allowedValues = [], typeQualifier },
  text,
  onChange,
}: ValueFieldProps): ReactNode {
  const type = unqualified(valueType);
  const common = { 'aria-label': label, required: true, value: text };
  if (allowedValues.length > 0) {
    const options = new Map(allowedValues.map(({ value, description }) => [Object.values(value).join(), description]));
    return (
      <select {...common} onChange={({ target }) => onChange(target.value)}>
        {[...(options.has(text) ? [] : [text]), ...options.keys()].map((value) => (
          <option key={value} value={value}>
            {[value, options.get(value)].filter(Boolean).join(': ') || 'Choose a value'}
          </option>
        ))}
      </select>
    );
  }
  if (type === 'number' || type === 'date')
    return <input {...common} type={type} step="any" onChange={({ target }) => onChange(target.value)} />;
  const input = { label, value: text, onChange };
  if (type === 'urn') return <UrnInput {...input} entityTypes={typeQualifier?.allowedTypes?.map(unqualified) ?? []} />;
  return <TextInput {...input} />;
}
