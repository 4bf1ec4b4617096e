import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSuggestions } from '../api/search.js';
import { Combobox, type Option } from '../ui/combobox.js';
import { EntityIcon } from '../ui/links.js';

interface PickerProps {
  readonly label: string;
  readonly entityTypes: readonly string[];
  /** Not offered again. */
  readonly taken: readonly string[];
  readonly onPick: (urn: string) => void;
  /** Offers to make one with the name that was typed. */
  readonly onCreate?: (name: string) => void;
  readonly onCancel: () => void;
}

export function Picker({ label, entityTypes, taken, onPick, onCreate, onCancel }: PickerProps): ReactNode {
  const [text, setText] = useState('');
  const suggestions = useSuggestions(text, entityTypes);
  const found = suggestions.data ?? [];
  const isCurrent = suggestions.isSuccess && !suggestions.isPlaceholderData;
  const typed = text.trim();
  const options: Option[] = found
    .filter(({ urn }) => !taken.includes(urn))
    .map(({ urn, entityType, name }) => ({
      key: urn,
      pick: () => onPick(urn),
      content: (
        <>
          <EntityIcon entityType={entityType} size={13} />
          <span className="ellipsis">{name}</span>
        </>
      ),
    }));
  if (onCreate && typed && isCurrent && !found.some(({ name }) => name === typed)) {
    const content = (
      <>
        <Plus size={14} />
        <span className="ellipsis">Create “{typed}”</span>
      </>
    );
    options.push({ key: 'create', pick: () => onCreate(typed), content });
  }
  return (
    <>
      <Combobox
        label={label}
        placeholder={label}
        autoFocus
        text={text}
        onText={setText}
        options={options}
        onSubmit={isCurrent ? options[0]?.pick : undefined}
        onEscape={onCancel}
      />
      {isCurrent && options.length === 0 && <p className="muted small">Nothing more to choose from.</p>}
    </>
  );
}
