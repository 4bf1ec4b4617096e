import type { ReactNode } from 'react';
import type { EntityProps } from '../registry/entity-registry.js';
import { Code } from '../ui/code.js';
import { CopyButton } from '../ui/controls.js';
import { Empty } from '../ui/states.js';
import { StoredText } from '../ui/stored-text.js';

export function CodePanel({ entity: { code } }: EntityProps): ReactNode {
  if (!code) return <Empty title="No definition has been ingested" />;
  return (
    <section className="panel">
      <header className="panel-title row">
        <h2 className="grow">{code.language}</h2>
        <CopyButton label="Copy definition" text={code.text} />
      </header>
      <Code {...code} />
    </section>
  );
}

export function Properties({ entity: { properties } }: EntityProps): ReactNode {
  const entries = Object.entries(properties).sort(([a], [b]) => a.localeCompare(b));
  if (entries.length === 0) return <Empty title="No properties" />;
  return (
    <dl className="panel fields">
      {entries.map(([key, value]) => (
        <div key={key}>
          <dt>{key}</dt>
          <dd>
            <StoredText text={value} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
