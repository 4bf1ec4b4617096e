import { useId, useState, type InputHTMLAttributes, type KeyboardEvent, type ReactNode, type Ref } from 'react';

export interface Option {
  readonly key: string;
  readonly content: ReactNode;
  readonly pick: () => void;
}

interface ComboboxProps extends Pick<InputHTMLAttributes<HTMLInputElement>, 'placeholder' | 'autoFocus' | 'onBlur'> {
  readonly label: string;
  readonly text: string;
  readonly onText: (text: string) => void;
  readonly options: readonly Option[];
  /** Enter was pressed with no option chosen. */
  readonly onSubmit?: () => void;
  readonly onEscape?: () => void;
  readonly ref?: Ref<HTMLInputElement>;
}

/** A text box with suggestions, for the arrow keys and the pointer alike. */
export function Combobox({
  label,
  text,
  onText,
  options,
  onSubmit,
  onEscape,
  onBlur,
  ...input
}: ComboboxProps): ReactNode {
  const id = useId();
  const [open, setOpen] = useState(false);
  const [activeKey, setActiveKey] = useState<string>();
  const shown = open && options.length > 0;
  const active = shown ? options.findIndex(({ key }) => key === activeKey) : -1;

  function choose(action: (() => void) | undefined): void {
    setOpen(false);
    setActiveKey(undefined);
    action?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      setOpen(true);
      setActiveKey(
        options.at(event.key === 'ArrowDown' ? (active + 1) % options.length : Math.max(active, 0) - 1)?.key,
      );
    } else if (event.key === 'Enter') choose(options[active]?.pick ?? onSubmit);
    else if (event.key === 'Escape') choose(onEscape);
    else return;
    event.preventDefault();
  }

  return (
    <div className="combobox">
      <input
        {...input}
        role="combobox"
        aria-label={label}
        aria-autocomplete="list"
        aria-expanded={shown}
        aria-controls={id}
        aria-activedescendant={active < 0 ? undefined : `${id}-${active}`}
        autoComplete="off"
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          setOpen(true);
          setActiveKey(undefined);
          onText(target.value);
        }}
        onFocus={() => setOpen(true)}
        onBlur={(event) => choose(() => onBlur?.(event))}
        onKeyDown={onKeyDown}
      />
      <ul
        id={id}
        role="listbox"
        aria-label="Suggestions"
        hidden={!shown}
        onMouseDown={(event) => event.preventDefault()}
      >
        {shown &&
          options.map(({ key, content, pick }, at) => (
            <li key={key} id={`${id}-${at}`} role="option" aria-selected={at === active} onClick={() => choose(pick)}>
              {content}
            </li>
          ))}
      </ul>
    </div>
  );
}
