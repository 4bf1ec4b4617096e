import { Minus, Pencil, Plus } from 'lucide-react';
import { Fragment, useMemo, useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { groupBy } from '#base/multimap';
import { entityTypeOf, parseUrn } from '#base/urn';
import { pages } from '../address.js';
import { useRegistry } from '../registry/entity-registry.js';
import { EntityLink, EntityName } from '../ui/links.js';
import { counted, guessName, words } from '../ui/names.js';
import { Ago } from '../ui/time.js';
import { isWholeEntity, linesOf, type DiffedChange, type Line } from './lines.js';
import { hasRun, type Moment } from './moments.js';

const MARKS = { added: Plus, removed: Minus, changed: Pencil };

/** What some changes did, in sentences. Of an entity that came or went, the details start folded. */
export function Differences({ changes, max = 8 }: { changes: readonly DiffedChange[]; max?: number }): ReactNode {
  const [limit, setLimit] = useState(changes.some(isWholeEntity) ? 1 : max);
  const lines = useMemo(() => linesOf(changes), [changes]);
  // A button for one more line would take the room of that line.
  const shown = limit > 1 && lines.length === limit + 1 ? lines : lines.slice(0, limit);
  const rest = lines.length - shown.length;
  const more = rest > 0 && (
    <button className="link small" onClick={() => setLimit(limit + 100)}>
      {limit === 1 ? counted(rest, 'detail') : `${rest.toLocaleString()} more`}
    </button>
  );
  return (
    <ul className="differences">
      {shown.map((line, at) => (
        <DifferenceLine
          key={at}
          line={line}
          namesAspect={!line.aspectName.endsWith('Key') && line.aspectName !== lines[at - 1]?.aspectName}
        >
          {limit === 1 && more}
        </DifferenceLine>
      ))}
      {limit > 1 && more && <li>{more}</li>}
    </ul>
  );
}

function DifferenceLine({
  line,
  namesAspect,
  children,
}: {
  line: Line;
  namesAspect: boolean;
  children: ReactNode;
}): ReactNode {
  const { op, description, texts, breaking, quiet, aspectName } = line;
  const Mark = MARKS[op];
  return (
    <li className={quiet ? 'muted' : op}>
      <Mark size={13} />
      <div className="grow">
        <Sentence text={description} /> {breaking && <span className="badge danger">Breaking</span>} {children}
        {texts && (
          <div className="before-after">
            {texts.before && <del>{texts.before}</del>}
            {texts.after && <ins>{texts.after}</ins>}
          </div>
        )}
      </div>
      {namesAspect && <span className="muted small aspect-name">{words(aspectName)}</span>}
    </li>
  );
}

/** A sentence marks names with backticks, and quotes values. Those that are whole URNs become links. */
function Sentence({ text }: { text: string }): ReactNode {
  return text.split(/(`[^`]*`|"urn:li:[^"\\…]*")/).map((part, at) => {
    if (at % 2 === 0) return <Fragment key={at}>{part}</Fragment>;
    const name = part.slice(1, -1);
    return parseUrn(name).ok ? <EntityLink key={at} urn={name} /> : <code key={at}>{name}</code>;
  });
}

export function Byline({ moment }: { moment: Pick<Moment, 'actor' | 'runId' | 'time'> }): ReactNode {
  return (
    <span className="byline">
      <span className="ellipsis">
        <EntityName urn={moment.actor} />
      </span>
      {hasRun(moment) && (
        <Link className="link ellipsis" to={pages.run(moment.runId)} title={moment.runId}>
          {moment.runId}
        </Link>
      )}
      <Ago time={moment.time} />
    </span>
  );
}

/** An entity's name and its type, or for a dataset its qualified name, since several often share the short one. */
export function ChangedEntity({ urn }: { urn: string }): ReactNode {
  const { label } = useRegistry().get(entityTypeOf(urn));
  return (
    <>
      <EntityLink urn={urn} />
      <span className="muted small ellipsis grow">{entityTypeOf(urn) === 'dataset' ? guessName(urn) : label}</span>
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
          <Differences changes={ofEntity} max={5} />
        </article>
      ))}
    </div>
  );
}
