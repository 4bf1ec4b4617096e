import { Minus, Pencil, Plus } from 'lucide-react';
import { Fragment, useMemo, useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { diffAspect, type Difference } from '#diff';
import { stringifyJson, type Json } from '#json';
import { entityTypeOf, parseUrn } from '#urn';
import { pages } from '../address.js';
import type { LoggedChange } from '../api/log.js';
import { EntityLink, EntityName } from '../ui/links.js';
import { guessName, words } from '../ui/names.js';
import { Ago } from '../ui/time.js';
import { hasRun, type Moment } from './moments.js';

export type DiffedChange = Pick<LoggedChange, 'kind' | 'urn' | 'aspectName' | 'value' | 'previousValue'>;

interface Line extends Pick<Difference, 'op' | 'description' | 'before' | 'after' | 'breaking'> {
  readonly aspectName: string;
}

const MARKS = { added: Plus, removed: Minus, changed: Pencil };
/** Shorter texts are quoted whole in a difference's sentence. */
const LONG_TEXT = 60;

function linesOf(change: DiffedChange): Line[] {
  const { kind, aspectName } = change;
  const line = (op: Line['op'], description: string): Line[] => [{ op, description, aspectName }];
  if (kind === 'point') return line('added', 'point recorded');
  if (kind === 'deletePoints') return line('removed', 'point deleted');
  if (kind === 'purge') return line('removed', 'purged from all history');
  if (!change.value && !change.previousValue) return line('changed', 'values erased');
  if (aspectName.endsWith('Key')) return change.value ? line('added', 'created') : line('removed', 'deleted');
  const differences = diffAspect(change).filter(({ audit }) => !audit);
  return differences.length > 0
    ? differences.map((each) => ({ ...each, aspectName }))
    : line('changed', 'only its audit stamps or order changed');
}

/** What some changes did, in sentences. What may break readers comes first. */
export function Differences({ changes, most = 8 }: { changes: readonly DiffedChange[]; most?: number }): ReactNode {
  const [limit, setLimit] = useState(most);
  const lines = useMemo(
    () => changes.flatMap(linesOf).sort((a, b) => Number(!a.breaking) - Number(!b.breaking)),
    [changes],
  );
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

function DifferenceLine({ line: { op, description, before, after, breaking, aspectName } }: { line: Line }): ReactNode {
  const Mark = MARKS[op];
  const isLong = [before, after].some(
    (value) => typeof value === 'string' && !value.startsWith('urn:') && value.length > LONG_TEXT,
  );
  return (
    <li className={op}>
      <Mark size={13} />
      <div className="grow">
        <Sentence text={description} /> {breaking && <span className="badge danger">Breaking</span>}
        {isLong && op === 'changed' && (
          <div className="before-after">
            <del>{textOf(before)}</del>
            <ins>{textOf(after)}</ins>
          </div>
        )}
      </div>
      <span className="muted small aspect-name">{words(aspectName)}</span>
    </li>
  );
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : stringifyJson(value ?? null);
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

export function ChangesByEntity({ changes }: { changes: readonly DiffedChange[] }): ReactNode {
  return (
    <div className="panel list">
      {[...Map.groupBy(changes, ({ urn }) => urn)].map(([urn, ofEntity]) => (
        <article key={urn} className="padded stack tighter">
          <header className="row">
            <EntityLink urn={urn} />
            <span className="muted small ellipsis">{entityTypeOf(urn) === 'dataset' && guessName(urn)}</span>
          </header>
          <Differences changes={ofEntity} most={5} />
        </article>
      ))}
    </div>
  );
}
