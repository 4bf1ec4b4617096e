import type { ReactNode } from 'react';
import type { EntityProps } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import { Code } from '../ui/code.js';
import { CopyButton } from '../ui/controls.js';
import { Empty } from '../ui/states.js';
import { StoredText } from '../ui/stored-text.js';
import { nameLabel, viewsOf } from './asset-names.js';

export const hasCode = ({ code }: EntityView): boolean => code !== undefined;
export const hasProperties = ({ properties }: EntityView): boolean => Object.keys(properties).length > 0;

export function CodePanel({ entity }: EntityProps): ReactNode {
  const views = viewsOf(entity);
  if (!views.some(hasCode)) return <Empty title="No definition has been ingested" />;
  return views.map(
    ({ urn, code }) =>
      code && (
        <section key={urn} className="panel">
          <header className="panel-title row">
            <h2 className="grow">{[code.language, nameLabel(entity, urn)].filter(Boolean).join(' · ')}</h2>
            <CopyButton label="Copy definition" text={code.text} />
          </header>
          <Code {...code} />
        </section>
      ),
  );
}

export function Properties({ entity }: EntityProps): ReactNode {
  const views = viewsOf(entity).filter(hasProperties);
  if (views.length === 0) return <Empty title="No properties" />;
  return views.map(({ urn, properties }) => {
    const label = nameLabel(entity, urn);
    return (
      <section key={urn} className="stack tight">
        {label && <h2 className="section-title">{label}</h2>}
        <dl className="panel fields">
          {Object.entries(properties)
            .sort(([a], [b]) => a.localeCompare(b))
            .map(([key, value]) => (
              <div key={key}>
                <dt>{key}</dt>
                <dd>
                  <StoredText text={value} />
                </dd>
              </div>
            ))}
        </dl>
      </section>
    );
  });
}
