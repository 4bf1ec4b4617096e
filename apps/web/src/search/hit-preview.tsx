import { Fragment, useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { parseUrn } from '#base/urn';
import type { FieldMatch, SearchHit } from '#core/api';
import { pages } from '../address.js';
import { EntityName } from '../ui/links.js';
import { EntityPreview } from '../ui/preview.js';
import { FieldLabel } from './search-fields.js';

const DESCRIPTIONS = ['description', 'editedDescription', 'definition'];
const FIRST_COLUMNS = 12;

/** A result with the evidence for it. */
export function HitPreview({ hit, children }: { hit: SearchHit; children?: ReactNode }): ReactNode {
  const { urn, name, names, matches, columns = [] } = hit;
  const inName = matches.find(({ value }) => value === name);
  const inText = matches.find(({ field }) => DESCRIPTIONS.includes(field));
  // Beside a matching name, only a column, an owner, a domain or a label tells something new.
  const isNews = ({ field, value }: FieldMatch): boolean =>
    field === 'fieldPaths' ? value !== name : value !== urn && parseUrn(value).ok;
  const elsewhere = matches
    .filter((match) => !DESCRIPTIONS.includes(match.field) && (!inName || isNews(match)))
    .slice(0, inText || inName ? 1 : 2);
  return (
    <EntityPreview
      urn={urn}
      name={name}
      names={names}
      title={inName && <Highlighted match={inName} />}
      excerpt={!inName && inText ? <Highlighted match={inText} /> : hit.description}
    >
      {elsewhere.map((match, at) => (
        <Evidence key={at} urn={urn} match={match} />
      ))}
      {columns.length > 0 && <LabelledColumns urn={urn} columns={columns} />}
      {children}
    </EntityPreview>
  );
}

function Evidence({ urn, match }: { urn: string; match: FieldMatch }): ReactNode {
  return (
    <p className="small ellipsis">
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
  );
}

/** The columns that carry the tag or term that was asked for. */
function LabelledColumns({ urn, columns }: { urn: string; columns: NonNullable<SearchHit['columns']> }): ReactNode {
  const [all, setAll] = useState(false);
  const names = [...new Set(columns.map(({ name }) => name))];
  const shown = all ? names : names.slice(0, FIRST_COLUMNS);
  return (
    <div className="chips small preview-detail">
      <span className="muted">{names.length === 1 ? 'On the column' : 'On the columns'}</span>
      {shown.map((name) => (
        <Link key={name} className="link mono" to={pages.column(urn, name)}>
          {name}
        </Link>
      ))}
      {shown.length < names.length && (
        <button className="link" onClick={() => setAll(true)}>
          and {(names.length - shown.length).toLocaleString()} more
        </button>
      )}
    </div>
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
