import { keepPreviousData, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { ArchiveRestore, Plus, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { EntitySummary } from '#core/api';
import { useSession } from '../api/session.js';
import { Combobox, type Option } from '../ui/combobox.js';
import { EntityIcon } from '../ui/links.js';
import { guessName, withoutHash } from '../ui/names.js';
import { Failed } from '../ui/states.js';
import { candidatesQuery, type CandidateScope } from './candidates.js';
import { spellingOf } from './spelling.js';

const MAX_SHOWN = 8;

export type Choice = Pick<EntitySummary, 'urn' | 'name'>;

/** Makes an entity of the name that was typed, or brings back the retired one that has it. */
export interface Creator {
  readonly urnOf: (name: string) => string;
  readonly create: (name: string) => void;
  readonly restore: (retired: Choice) => void;
}

interface PickerProps extends CandidateScope {
  readonly label: string;
  /** Not offered again. */
  readonly taken?: readonly string[];
  readonly onPick: (choice: Choice) => void;
  readonly creator?: Creator;
  readonly onCancel?: () => void;
  readonly autoFocus?: boolean;
}

/** Enter takes the highlighted option, or else only what the text names exactly. It never guesses. */
export function Picker(props: PickerProps): ReactNode {
  const { label, taken = [], onPick, onCancel, autoFocus = true } = props;
  const [text, setText] = useState('');
  const [doubt, setDoubt] = useState<string>();
  const [reopenings, setReopenings] = useState(0);
  const typed = text.trim();
  const newUrn = typed ? props.creator?.urnOf(typed) : undefined;
  const creator = useSession(newUrn).data?.actions?.includes('WRITE') === false ? undefined : props.creator;
  const client = useQueryClient();
  const query = candidatesQuery(typed, props, newUrn);
  const {
    data = [],
    isSuccess,
    isPlaceholderData,
    error,
    refetch,
  } = useQuery({ ...query, placeholderData: keepPreviousData });
  const isCurrent = isSuccess && !isPlaceholderData;
  const offered = data.filter(({ urn, removed }) => !removed && !taken.includes(urn));
  const options = [
    ...offered
      .toSorted((a, b) => Number(resembles(b, typed)) - Number(resembles(a, typed)))
      .slice(0, MAX_SHOWN)
      .map((entity) => ({ key: entity.urn, pick: () => onPick(entity), content: <Candidate entity={entity} /> })),
    ...(isCurrent && creator && typed ? creationOptions(data, typed, creator) : []),
  ];
  // Enter may come before the suggestions for what was typed.
  const settling = useMutation({ mutationFn: () => client.fetchQuery(query) });

  function takeNamed(found: readonly EntitySummary[]): void {
    const similar = found.filter((entity) => resembles(entity, typed));
    const [exact, ...namesakes] = similar.filter((entity) => !entity.removed && isCalled(entity, typed));
    if (exact && namesakes.length === 0) return taken.includes(exact.urn) ? onCancel?.() : onPick(exact);
    if (creator && similar.length === 0) return creator.create(typed);
    setDoubt(exact ? `More than one is called “${typed}”.` : (warningOf(similar) ?? `Nothing is called “${typed}”.`));
    setReopenings(reopenings + 1);
  }

  return (
    <div className="stack tighter">
      {doubt && (
        <p className="small doubt" role="alert">
          {doubt} {options.length > 0 && 'Choose from the list.'}
        </p>
      )}
      <Combobox
        key={reopenings}
        label={label}
        placeholder={label}
        autoFocus={autoFocus || reopenings > 0}
        text={text}
        onText={(next) => {
          setText(next);
          setDoubt(undefined);
          settling.reset();
        }}
        options={options}
        onSubmit={() => typed && settling.mutate(undefined, { onSuccess: takeNamed })}
        onEscape={onCancel}
      />
      {error && <Failed error={error} retry={refetch} />}
      {isCurrent && options.length === 0 && <p className="muted small">Nothing more to choose from.</p>}
    </div>
  );
}

function isCalled({ urn, name }: EntitySummary, text: string): boolean {
  return [name, guessName(urn), urn].includes(text);
}

export function resembles({ urn, name }: EntitySummary, text: string): boolean {
  return urn === text || [name, guessName(urn)].some((each) => spellingOf(each) === spellingOf(text));
}

function warningOf([first]: readonly EntitySummary[]): string | undefined {
  return first && `“${first.name}” ${first.removed ? 'has been retired' : 'exists already'}.`;
}

function creationOptions(found: readonly EntitySummary[], typed: string, creator: Creator): Option[] {
  const similar = found.filter((entity) => resembles(entity, typed));
  const restorations = similar
    .filter(({ removed }) => removed)
    .map((entity) => ({
      key: entity.urn,
      pick: () => creator.restore(entity),
      content: <Action icon={ArchiveRestore} text={`Restore “${entity.name}”`} note="It has been retired." />,
    }));
  if (similar.some((entity) => isCalled(entity, typed))) return restorations;
  const note = warningOf(similar);
  const content = <Action icon={Plus} text={`Create “${typed}”${note ? ' anyway' : ''}`} note={note} />;
  return [...restorations, { key: 'create', pick: () => creator.create(typed), content }];
}

function Action({ icon: Icon, text, note }: { icon: LucideIcon; text: string; note?: string }): ReactNode {
  return (
    <>
      <Icon size={14} />
      <span className="grow">
        {text} {note && <span className="ellipsis small doubt">{note}</span>}
      </span>
    </>
  );
}

/** Tables of one name are told apart by their platform and full name. */
function Candidate({ entity: { urn, entityType, name, platform } }: { entity: EntitySummary }): ReactNode {
  const id = withoutHash(guessName(urn));
  const details = [platform && guessName(platform), spellingOf(id) !== spellingOf(name) && id].filter(Boolean);
  return (
    <>
      <EntityIcon entityType={entityType} platform={platform} size={13} />
      <span className="grow" title={urn}>
        <span className="ellipsis">{name}</span>{' '}
        {details.length > 0 && <span className="ellipsis small muted">{details.join(' · ')}</span>}
      </span>
    </>
  );
}
