import { Fragment, type ReactNode } from 'react';
import { parseUrn } from '#base/urn';
import type { FieldMatch, SearchHit } from '#core/api';
import { EntityName } from '../ui/links.js';
import { EntityPreview } from '../ui/preview.js';
import { FieldLabel } from './search-fields.js';

const DESCRIPTIONS = ['description', 'editedDescription', 'definition'];

export function HitPreview({ hit: { urn, name, matches } }: { hit: SearchHit }): ReactNode {
  const inName = matches.find(({ value }) => value === name);
  const inText = matches.find(({ field }) => DESCRIPTIONS.includes(field));
  const elsewhere = inName ? [] : matches.filter(({ field }) => !DESCRIPTIONS.includes(field)).slice(0, inText ? 1 : 2);
  return (
    <EntityPreview
      urn={urn}
      name={name}
      title={inName && <Highlighted match={inName} />}
      excerpt={!inName && inText && <Highlighted match={inText} />}
    >
      {elsewhere.map((match, at) => (
        <p key={at} className="small ellipsis">
          <span className="muted">
            <FieldLabel field={match.field} />:{' '}
          </span>
          {parseUrn(match.value).ok && match.value !== urn ? (
            <mark>
              <EntityName urn={match.value} />
            </mark>
          ) : (
            <Highlighted match={match} />
          )}
        </p>
      ))}
    </EntityPreview>
  );
}

function Highlighted({ match: { value, ranges } }: { match: FieldMatch }): ReactNode {
  return (
    <>
      {ranges.map(([start, end], at) => (
        <Fragment key={start}>
          {value.slice(ranges[at - 1]?.[1] ?? 0, start)}
          <mark>{value.slice(start, end)}</mark>
        </Fragment>
      ))}
      {value.slice(ranges.at(-1)?.[1] ?? 0)}
    </>
  );
}
