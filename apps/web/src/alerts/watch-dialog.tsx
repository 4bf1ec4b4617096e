import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { Choice, DeliveryFormat, Reply } from '#core/api';
import { pages } from '../address.js';
import { call } from '../api/http.js';
import { refreshSubscriptions, useSubscriptions } from '../api/subscriptions.js';
import { Segments } from '../ui/controls.js';
import { Dialog } from '../ui/dialog.js';
import { Failed, Loaded } from '../ui/states.js';
import { Disabled, TestButton } from './subscription-parts.js';
import type { Watched } from './watch-button.js';

type Added = Reply<'POST /api/v1/subscriptions'>;

const FORMATS = [
  ['slack', 'Slack'],
  ['teams', 'Teams'],
  ['json', 'Webhook'],
] as const;
const KINDS = [
  [false, 'Breaking changes and failed assertions'],
  [true, 'Every change'],
] as const;

export default function WatchDialog({ choice, label, onClose }: Watched & { onClose: () => void }): ReactNode {
  const [added, setAdded] = useState<Added>();
  return (
    <Dialog title={`Watch ${label}`} onClose={onClose}>
      <Loaded query={useSubscriptions()}>
        {({ enabled, subscriptions }) => {
          if (added) return <Confirmation added={added} />;
          const taken = subscriptions.map(({ name }) => name);
          return enabled ? (
            <WatchForm choice={choice} suggestion={nameFor(label, taken)} onAdded={setAdded} />
          ) : (
            <Disabled />
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function WatchForm({
  choice,
  suggestion,
  onAdded,
}: {
  choice: Choice;
  suggestion: string;
  onAdded: (added: Added) => void;
}): ReactNode {
  const choosesSome = Object.values(choice).some((part) => part !== undefined);
  const [name, setName] = useState(suggestion);
  const [format, setFormat] = useState<DeliveryFormat>('slack');
  const [url, setUrl] = useState('');
  const [secret, setSecret] = useState('');
  const [everyChange, setEveryChange] = useState(false);
  const [upstream, setUpstream] = useState(choosesSome);
  const adding = useMutation({
    mutationFn() {
      const filter = {
        ...choice,
        ...(!everyChange && { breaking: true, failedAssertions: true }),
        ...(upstream && { upstream }),
      };
      const body = { name, url: url.trim(), format, secret: (format === 'json' && secret.trim()) || undefined, filter };
      return call('POST /api/v1/subscriptions', {}, { body });
    },
    onSuccess(added) {
      onAdded(added);
      void refreshSubscriptions();
    },
  });
  return (
    <form
      className="edit-form"
      onSubmit={(event) => {
        event.preventDefault();
        adding.mutate();
      }}
    >
      <fieldset disabled={adding.isPending}>
        <div className="form-field">
          <span>Tell me of</span>
          <Segments label="Tell me of" options={KINDS} value={everyChange} onChange={setEveryChange} />
        </div>
        {choosesSome && (
          <label className="row">
            <input type="checkbox" checked={upstream} onChange={({ target }) => setUpstream(target.checked)} />
            Also those that reach it from upstream
          </label>
        )}
        <div className="form-field">
          <span>Send to</span>
          <Segments label="Send to" options={FORMATS} value={format} onChange={setFormat} />
        </div>
        <label className="form-field">
          <span>Webhook URL</span>
          <input
            type="url"
            required
            autoComplete="off"
            placeholder="It is never shown again"
            value={url}
            onChange={({ target }) => setUrl(target.value)}
          />
        </label>
        {format === 'json' && (
          <label className="form-field">
            <span>Signing secret</span>
            <input
              type="password"
              autoComplete="off"
              placeholder="Optional: whsec_…"
              value={secret}
              onChange={({ target }) => setSecret(target.value)}
            />
          </label>
        )}
        <label className="form-field">
          <span>Name</span>
          <input required value={name} onChange={({ target }) => setName(target.value)} />
        </label>
      </fieldset>
      {adding.error && <Failed error={adding.error} />}
      <div className="row">
        <span className="grow" />
        <button className="button primary" disabled={adding.isPending}>
          Start watching
        </button>
      </div>
    </form>
  );
}

function Confirmation({ added: { name, assets, warning } }: { added: Added }): ReactNode {
  return (
    <div className="stack">
      <p role="status">
        The subscription <strong>{name}</strong> sends what changes from now on.
        {assets === 0 && ' Nothing matches yet; whatever comes to match will be watched.'}
      </p>
      {warning && <p className="notice warning">{warning}</p>}
      <div className="row wrap">
        <Link className="button" to={pages.subscriptions(name)}>
          See its deliveries
        </Link>
        <TestButton name={name} />
      </div>
    </div>
  );
}

function nameFor(label: string, taken: readonly string[]): string {
  const base =
    label
      .replace(/[^\w.]+/g, '-')
      .replace(/^[^a-z\d]+|-$/gi, '')
      .slice(0, 80) || 'watch';
  let name = base;
  for (let count = 2; taken.includes(name); count++) name = `${base}-${count}`;
  return name;
}
