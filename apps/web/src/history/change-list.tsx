import { Minus, Pencil, Plus } from 'lucide-react';
import { Fragment, useMemo, useState, type ReactNode } from 'react';
import { Link } from 'react-router';

import { entityTypeOf, parseUrn } from '#urn';
import { pages } from '../address.js';

import { groupBy } from '../group-by.js';
import { EntityLink, EntityName } from '../ui/links.js';
import { guessName, words } from '../ui/names.js';
import { Ago } from '../ui/time.js';
import { isCreation, linesOf, type DiffedChange, type Line } from './lines.js';
import { hasRun, type Moment } from './moments.js';

const MARKS = { added: Plus, removed: Minus, changed: Pencil };

/** What some changes did, in sentences. */
export function Differences({ changes, most = 8 }: { changes: readonly DiffedChange[]; most?: number }): ReactNode {
  const [limit, setLimit] = useState(changes.some(isCreation) ? 1 : most);
  const lines = useMemo(() => linesOf(changes), [changes]);
  return (
    <ul className="differences">
      {lines.slice(0, limit).map((line, at) => (
        <DifferenceLine key={at} line={line} />
      ))}
      {lines.length > limit && (
        <li>
          <button className="link small" onClick={() => setLimit(limit + 100)}>
            {(lines.length - limit).toLocaleString()} more
          </button>
        </li>
      )}
    </ul>
  );
}

function DifferenceLine({ line: { op, description, texts, breaking, aspectName } }: { line: Line }): ReactNode {
  const Mark = MARKS[op];
  return (
    <li className={op}>
      <Mark size={13} />
      <div className="grow">
        <Sentence text={description} /> {breaking && <span className="badge danger">Breaking</span>}
        {texts && (
          <div className="before-after">
            {texts.before && <del>{texts.before}</del>}
            {texts.after && <ins>{texts.after}</ins>}
          </div>
        )}
      </div>
      <span className="muted small aspect-name">{words(aspectName)}</span>
    </li>
  );
}

/** A sentence marks names with backticks. Those that are URNs become links. */
function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]*)`/).map((part, at) => {
    if (at % 2 === 0) return <Fragment key={at}>{part}</Fragment>;
    return parseUrn(part).ok ? <EntityLink key={at} urn={part} /> : <code key={at}>{part}</code>;
  });
}

export function Byline({ moment }: { moment: Pick<Moment, 'actor' | 'runId' | 'time'> }): ReactNode {
  return (
    <span className="byline">
      <span className="ellipsis">
        <EntityName urn={moment.actor} />
      </span>
      {hasRun(moment) && (
        <Link className="link ellipsis" to={pages.run(moment.runId)}>
          {moment.runId}
        </Link>
      )}
      <Ago time={moment.time} />
    </span>
  );
}

/** An entity's name, and for a dataset the qualified one, since several often share the short one. */
export function ChangedEntity({ urn }: { urn: string }): ReactNode {
  return (
    <>
      <EntityLink urn={urn} />
      <span className="muted small ellipsis grow">{entityTypeOf(urn) === 'dataset' && guessName(urn)}</span>
    </>
  );
}

/** Entities that only got statistics come last. */
export function ChangesByEntity({ changes }: { changes: readonly DiffedChange[] }): ReactNode {
  const editsFirst = changes.toSorted((a, b) => Number(a.kind !== 'aspect') - Number(b.kind !== 'aspect'));
  return (
    <div className="panel list">
      {[...groupBy(editsFirst, ({ urn }) => urn)].map(([urn, ofEntity]) => (
        <article key={urn} className="padded stack tighter">
          <header className="row">
            <ChangedEntity urn={urn} />
          </header>
          <Differences changes={ofEntity} most={5} />
        </article>
      ))}
    </div>
  );
}
