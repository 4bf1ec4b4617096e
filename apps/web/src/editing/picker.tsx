import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { EntitySummary } from '#catalog';
import { suggestionsQuery, useSuggestions } from '../api/search.js';
import { Combobox, type Option } from '../ui/combobox.js';
import { EntityIcon } from '../ui/links.js';
import { guessName } from '../ui/names.js';
import { Failed } from '../ui/states.js';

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

export function Picker(props: PickerProps): ReactNode {
  const { label, entityTypes, onCancel } = props;
  const [text, setText] = useState('');
  const client = useQueryClient();
  const { data = [], isSuccess, isPlaceholderData, error, refetch } = useSuggestions(text, entityTypes);
  const isCurrent = isSuccess && !isPlaceholderData;
  const options = optionsOf(data, isCurrent ? text : '', props);
  // Enter may come before the suggestions for what was typed.
  const firstOption = useMutation({
    mutationFn: async () => optionsOf(await client.fetchQuery(suggestionsQuery(text, entityTypes)), text, props)[0],
  });
  return (
    <>
      <Combobox
        label={label}
        placeholder={label}
        autoFocus
        text={text}
        onText={setText}
        options={options}
        onSubmit={() => firstOption.mutate(undefined, { onSuccess: (option) => option?.pick() })}
        onEscape={onCancel}
      />
      {error && <Failed error={error} retry={refetch} />}
      {isCurrent && options.length === 0 && <p className="muted small">Nothing more to choose from.</p>}
    </>
  );
}

function optionsOf(found: readonly EntitySummary[], text: string, { taken, onPick, onCreate }: PickerProps): Option[] {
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
  if (!onCreate || !typed || found.some(({ urn, name }) => name === typed || guessName(urn) === typed)) return options;
  const content = (
    <>
      <Plus size={14} />
      <span className="ellipsis">Create “{typed}”</span>
    </>
  );
  return [...options, { key: 'create', pick: () => onCreate(typed), content }];
}
