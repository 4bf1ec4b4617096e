import { Search } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { parseJson, type Json } from '#base/json';
import { Picker } from '../editing/picker.js';
import { IconButton } from '../ui/controls.js';
import './aspect-form.css';

export interface InputProps<Value = Json> {
  /** Its whole place in the value, such as `Owners 2 Type`, so that no two inputs of a form have one name. */
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

const WHOLE = '-?(0|[1-9]\\d*)';
const DECIMAL = `${WHOLE}(\\.\\d+)?([eE][+\\-]?\\d{1,2})?`;

/** A text area, because an input would drop the line breaks of a stored value. */
export function TextInput({ label, value, onChange }: InputProps<string>): ReactNode {
  return (
    <textarea
      className="growing"
      aria-label={label}
      rows={1}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

/** Text, so that a long stays exact. The browser does not submit the form while the text is no number. */
export function NumberInput({ label, value, onChange, isWhole }: InputProps & { isWhole: boolean }): ReactNode {
  const [unfinished, setUnfinished] = useState<{ text: string; over: Json }>();
  const pattern = isWhole ? WHOLE : DECIMAL;
  const stored = typeof value === 'object' ? '' : String(value);
  const text = unfinished?.over === value ? unfinished.text : stored;
  function type(next: string): void {
    const number = new RegExp(`^${pattern}$`).test(next) ? parseJson(next) : value;
    setUnfinished({ text: next, over: number });
    onChange(number);
  }
  return (
    <input
      aria-label={label}
      title={isWhole ? 'A whole number' : 'A number, such as 12.5'}
      inputMode={isWhole ? 'numeric' : 'decimal'}
      required
      pattern={text === stored ? undefined : pattern}
      value={text}
      onChange={({ target }) => type(target.value)}
    />
  );
}

export function UrnInput({
  label,
  value,
  onChange,
  entityTypes,
}: InputProps<string> & { entityTypes: readonly string[] }): ReactNode {
  const [finding, setFinding] = useState(false);
  return (
    <div className="stack tighter">
      <div className="row">
        <input
          className="grow mono"
          aria-label={label}
          placeholder="urn:li:…"
          required
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
        <IconButton icon={Search} label={`Look up ${label}`} onClick={() => setFinding(!finding)} />
      </div>
      {finding && (
        <Picker
          label="Find by name"
          entityTypes={entityTypes}
          onPick={({ urn }) => {
            onChange(urn);
            setFinding(false);
          }}
          onCancel={() => setFinding(false)}
        />
      )}
    </div>
  );
}
