import { useMutation, useQueryClient } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { EntitySummary } from '#core/api';
import { suggestionsQuery, useSuggestions } from '../api/search.js';
import { useSession } from '../api/session.js';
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
  /** Offers to make one with the name that was typed, if the user may. */
  readonly creator?: { readonly urnOf: (name: string) => string; readonly create: (name: string) => void };
  readonly onCancel: () => void;
}

export function Picker(props: PickerProps): ReactNode {
  const { label, entityTypes, taken, creator, onPick, onCancel } = props;
  const [text, setText] = useState('');
  const client = useQueryClient();
  const { data = [], isSuccess, isPlaceholderData, error, refetch } = useSuggestions(text, entityTypes);
  const isCurrent = isSuccess && !isPlaceholderData;
  const typed = text.trim();
  const isDenied = useSession(typed ? creator?.urnOf(typed) : undefined).data?.actions?.includes('WRITE') === false;
  const creatable = isDenied ? '' : typed;
  const options = optionsOf(data, isCurrent ? creatable : '', props);
  // Enter may come before the suggestions for what was typed.
  const suggesting = useMutation({ mutationFn: () => client.fetchQuery(suggestionsQuery(text, entityTypes)) });

  function takeBest(found: readonly EntitySummary[]): void {
    const exact = found.find((entity) => isCalled(entity, typed));
    if (!exact) optionsOf(found, creatable, props)[0]?.pick();
    else if (taken.includes(exact.urn)) onCancel();
    else onPick(exact.urn);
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
        onSubmit={() => typed && suggesting.mutate(undefined, { onSuccess: takeBest })}
        onEscape={onCancel}
      />
      {error && <Failed error={error} retry={refetch} />}
      {isCurrent && options.length === 0 && <p className="muted small">Nothing more to choose from.</p>}
    </>
  );
}

function isCalled({ urn, name }: EntitySummary, text: string): boolean {
  return name === text || guessName(urn) === text;
}

function optionsOf(found: readonly EntitySummary[], typed: string, { taken, onPick, creator }: PickerProps): Option[] {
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
  if (!creator || !typed || found.some((entity) => isCalled(entity, typed))) return options;
  const content = (
    <>
      <Plus size={14} />
      <span className="ellipsis">Create “{typed}”</span>
    </>
  );
  return [...options, { key: 'create', pick: () => creator.create(typed), content }];
}
