import { Check, Copy, Search, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode, type Ref } from 'react';
import { useAddress } from '../address.js';

interface IconButtonProps {
  readonly icon: LucideIcon;
  readonly label: string;
  readonly onClick: () => void;
  /** Why it cannot be used now. */
  readonly blocker?: string;
  readonly ref?: Ref<HTMLButtonElement>;
}

export function IconButton({ icon: Icon, label, onClick, blocker, ref }: IconButtonProps): ReactNode {
  return (
    <button
      ref={ref}
      type="button"
      className="icon-button"
      aria-label={label}
      title={blocker ?? label}
      disabled={blocker !== undefined}
      onClick={onClick}
    >
      <Icon size={15} />
    </button>
  );
}

/** Browsers offer the clipboard only to pages from HTTPS or this machine. */
export function CopyButton({ label, text }: { label: string; text: string }): ReactNode {
  const [copied, setCopied] = useState<string>();
  if (!isSecureContext) return null;
  const copy = (): void => void navigator.clipboard.writeText(text).then(() => setCopied(text));
  return <IconButton icon={copied === text ? Check : Copy} label={label} onClick={copy} />;
}

interface SegmentsProps<Value> {
  readonly label: string;
  readonly options: readonly (readonly [Value, string])[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

export function Segments<Value>({ label, options, value, onChange }: SegmentsProps<Value>): ReactNode {
  return (
    <div className="segments" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}

/** A text box whose value is the parameter `find` of the page's URL. */
export function FindBox({ label }: { label: string }): ReactNode {
  const address = useAddress();
  return (
    <div className="find-box">
      <Search size={14} />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={address.get('find') ?? ''}
        onChange={({ target }) => address.replace({ find: target.value })}
      />
    </div>
  );
}

export function PageHeading({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <header className="page-heading">
      <title>{`${title} · Cadastre`}</title>
      <h1>{title}</h1>
      {children && <p className="muted">{children}</p>}
    </header>
  );
}
