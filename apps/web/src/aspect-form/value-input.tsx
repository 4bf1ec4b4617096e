import { ChevronRight, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { getOwn, isJsonObject, stringifyJson, type Json, type JsonObject } from '#base/json';
import type { Field, Type, UnionType } from '#model/pdl';
import type { AspectSchema, ModelSchema } from '../api/model.js';
import { ignoreSecondClick } from '../editing/second-click.js';
import { stampNow } from '../editing/stamp.js';
import { IconButton } from '../ui/controls.js';
import { lastStep, words } from '../ui/names.js';
import { blankValue, isRequired } from './blank-value.js';
import { NumberInput, TextInput, UrnInput, type InputProps } from './scalar-inputs.js';

const PAGE_SIZE = 25;
/** The records of a longer list start folded. */
const MAX_UNFOLDED = 2;

interface Position {
  readonly model: ModelSchema;
  readonly aspect: AspectSchema;
  /** As annotations name it: fields, union members, and `*` for an item. */
  readonly path: readonly string[];
}

type Props<Value = Json> = Position & InputProps<Value>;

/** The input for a value of any type. */
function ValueInput({ type: declared, ...props }: Props & { type: Type }): ReactNode {
  const { model, aspect, path, label, value, onChange } = props;
  const type = model.resolve(declared);
  const object = isJsonObject(value) ? value : {};
  const text = typeof value === 'string' ? value : '';
  switch (type?.kind) {
    case 'record':
      return <FieldInputs {...props} fields={type.fields} value={object} />;
    case 'array':
      return <ItemInputs {...props} type={type.items} value={Array.isArray(value) ? value : []} />;
    case 'map':
      return <EntryInputs {...props} type={type.values} value={object} />;
    case 'union':
      return <UnionInput {...props} type={type} />;
    case 'enum':
      return (
        <select aria-label={label} value={text} onChange={({ target }) => onChange(target.value)}>
          {[...new Set([...type.symbols.map(({ name }) => name), text])].map((name) => (
            <option key={name} value={name}>
              {words(name)}
            </option>
          ))}
        </select>
      );
    case 'boolean':
      return (
        <input
          type="checkbox"
          aria-label={label}
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      );
    case 'int':
    case 'long':
    case 'float':
    case 'double':
      return <NumberInput {...props} isWhole={type.kind === 'int' || type.kind === 'long'} />;
    case 'null':
      return null;
    default: {
      const relationship = aspect.relationships.find((field) => field.path.join() === path.join());
      if (!relationship && !(declared.kind === 'reference' && declared.name.endsWith('Urn')))
        return <TextInput {...props} value={text} />;
      return <UrnInput {...props} value={text} entityTypes={relationship?.entityTypes ?? []} />;
    }
  }
}

function without(object: JsonObject, name: string): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => key !== name));
}

/** The fields that are set or required, and a way to set the others. What the schema does not know is kept. */
export function FieldInputs({ fields, ...props }: Props<JsonObject> & { fields: readonly Field[] }): ReactNode {
  const { model, path, label, value, onChange } = props;
  const isShown = (field: Field): boolean => Object.hasOwn(value, field.name) || isRequired(field);
  const startOf = (field: Field): Json => field.default ?? blankValue(model, field.type, stampNow());
  const labelOf = ({ name }: Field): string => `${label} ${words(name)}`.trim();
  const unset = fields.filter((field) => !isShown(field) && !field.properties?.deprecated);
  return (
    <div className={path.length > 0 ? 'record-inputs nested' : 'record-inputs'}>
      {fields.filter(isShown).map((field) => (
        <div className="form-field" key={field.name}>
          <span className="row" onClick={ignoreSecondClick}>
            <span className="grow">{words(field.name)}</span>
            {!isRequired(field) && (
              <IconButton
                icon={X}
                label={`Unset ${labelOf(field)}`}
                onClick={() => onChange(without(value, field.name))}
              />
            )}
          </span>
          {field.doc && <span className="muted small">{field.doc}</span>}
          <ValueInput
            {...props}
            type={field.type}
            path={[...path, field.name]}
            label={labelOf(field)}
            value={Object.hasOwn(value, field.name) ? (value[field.name] ?? null) : startOf(field)}
            onChange={(member) => onChange({ ...value, [field.name]: member })}
          />
        </div>
      ))}
      {unset.length > 0 && (
        <div className="row wrap">
          {unset.map((field) => (
            <button
              key={field.name}
              type="button"
              className="button small"
              aria-label={`Set ${labelOf(field)}`}
              title={field.doc}
              onClick={() => onChange({ ...value, [field.name]: startOf(field) })}
            >
              <Plus size={13} />
              {words(field.name)}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

function ItemInputs({ type, ...props }: Props<Json[]> & { type: Type }): ReactNode {
  const { model, path, label, value: items, onChange } = props;
  const [found, setFound] = useState('');
  const [maxShown, setMaxShown] = useState(PAGE_SIZE);
  // What the user adds comes after these, and is always shown.
  const [firstNew, setFirstNew] = useState(items.length);
  const [startsFolded] = useState(items.length > MAX_UNFOLDED && model.resolve(type)?.kind === 'record');
  const [matches, setMatches] = useState<readonly number[]>();
  const old = matches ?? Array.from({ length: firstNew }, (_, at) => at);
  const shown = [...old.slice(0, maxShown), ...items.slice(firstNew).map((_, at) => firstNew + at)];

  function find(text: string): void {
    const holds = (item: Json): boolean => stringifyJson(item).toLowerCase().includes(text.toLowerCase());
    setFound(text);
    setMatches(text ? items.slice(0, firstNew).flatMap((item, at) => (holds(item) ? at : [])) : undefined);
  }
  function remove(gone: number): void {
    if (gone < firstNew) setFirstNew(firstNew - 1);
    setMatches(matches?.filter((at) => at !== gone).map((at) => (at > gone ? at - 1 : at)));
    onChange(items.toSpliced(gone, 1));
  }

  return (
    <div className="stack tighter">
      {(firstNew > PAGE_SIZE || found) && (
        <input
          type="search"
          aria-label={`Find in ${label}`}
          placeholder={`Find among ${items.length.toLocaleString()}`}
          value={found}
          onChange={({ target }) => find(target.value)}
        />
      )}
      {shown.map((at) => (
        <Removable key={at} label={`${label} ${at + 1}`} onRemove={() => remove(at)}>
          <Foldable item={items[at]} number={at + 1} startsFolded={startsFolded && at < firstNew}>
            <ValueInput
              {...props}
              type={type}
              path={[...path, '*']}
              label={`${label} ${at + 1}`}
              value={items[at] ?? null}
              onChange={(item) => onChange(items.with(at, item))}
            />
          </Foldable>
        </Removable>
      ))}
      <div className="row">
        <button
          type="button"
          className="button small"
          aria-label={`Add to ${label}`}
          onClick={() => onChange([...items, blankValue(model, type, stampNow())])}
        >
          <Plus size={13} />
          Add
        </button>
        {old.length > maxShown && (
          <button type="button" className="link small" onClick={() => setMaxShown(maxShown * 4)}>
            Show more of {old.length.toLocaleString()}
          </button>
        )}
      </div>
    </div>
  );
}

interface FoldableProps {
  readonly item: Json | undefined;
  readonly number: number;
  readonly startsFolded: boolean;
  readonly children: ReactNode;
}

/** A folded record goes by its first text. */
function Foldable({ item, number, startsFolded, children }: FoldableProps): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  if (!startsFolded) return children;
  const title = Object.values(isJsonObject(item) ? item : {}).find((member) => typeof member === 'string');
  return (
    <div className="stack tighter">
      <button type="button" className="fold" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
        <ChevronRight size={14} />
        <span className="ellipsis">{title || `Item ${number}`}</span>
      </button>
      {isOpen && children}
    </div>
  );
}

function Removable({
  label,
  onRemove,
  children,
}: {
  label: string;
  onRemove: () => void;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="row removable">
      <div className="grow">{children}</div>
      <span onClick={ignoreSecondClick}>
        <IconButton icon={X} label={`Remove ${label}`} onClick={onRemove} />
      </span>
    </div>
  );
}

function EntryInputs({ type, ...props }: Props<JsonObject> & { type: Type }): ReactNode {
  const { model, path, label, value: entries, onChange } = props;
  const [newKey, setNewKey] = useState('');
  const canAdd = newKey !== '' && !Object.hasOwn(entries, newKey);
  function add(): void {
    if (canAdd) onChange({ ...entries, [newKey]: blankValue(model, type, stampNow()) });
    setNewKey('');
  }
  return (
    <div className="stack tighter">
      {Object.keys(entries).map((key) => (
        <Removable key={key} label={`${label} ${key}`} onRemove={() => onChange(without(entries, key))}>
          <div className="map-entry">
            <span className="mono">{key}</span>
            <ValueInput
              {...props}
              type={type}
              path={[...path, '*']}
              label={`${label} ${key}`}
              value={getOwn(entries, key) ?? null}
              onChange={(entry) => onChange({ ...entries, [key]: entry })}
            />
          </div>
        </Removable>
      ))}
      <div className="row">
        <input
          aria-label={`New key of ${label}`}
          placeholder="New key"
          value={newKey}
          onChange={({ target }) => setNewKey(target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter') return;
            event.preventDefault();
            add();
          }}
        />
        <button type="button" className="button" aria-label={`Add to ${label}`} disabled={!canAdd} onClick={add}>
          Add
        </button>
      </div>
    </div>
  );
}

function UnionInput({ type: { members }, ...props }: Props & { type: UnionType }): ReactNode {
  const { model, path, label, value, onChange } = props;
  const [key = 'null', held = null] = Object.entries(isJsonObject(value) ? value : {})[0] ?? [];
  const member = members.find((each) => each.key === key);
  function choose(chosen: string): void {
    const type = members.find((each) => each.key === chosen)?.type;
    onChange(type && chosen !== 'null' ? { [chosen]: blankValue(model, type, stampNow()) } : null);
  }
  return (
    <div className="stack tighter">
      {members.length > 1 && (
        <select aria-label={`Kind of ${label}`} value={key} onChange={({ target }) => choose(target.value)}>
          {members.map((each) => (
            <option key={each.key} value={each.key}>
              {words(lastStep(each.key))}
            </option>
          ))}
        </select>
      )}
      {member && (
        <ValueInput
          {...props}
          type={member.type}
          path={[...path, key]}
          value={held}
          onChange={(next) => onChange({ [key]: next })}
        />
      )}
    </div>
  );
}
