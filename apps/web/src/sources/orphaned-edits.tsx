import { useQueries } from '@tanstack/react-query';
import { useMemo, useState, type ReactNode } from 'react';
import { columnMatcher, columnName } from '#base/columns';
import type { Place } from '#core/api';
import { columnEditPlace } from '#core/profile';
import type { Edit } from '../editing/patches.js';
import { ignoreSecondClick } from '../editing/second-click.js';
import { useEditing, type Editing } from '../editing/section.js';
import { addLabel, COLUMN_EDITS, patchAt, pathIn } from '../editing/statement-edits.js';
import type { EntityProps } from '../registry/entity-registry.js';
import type { Column, EntityView } from '../registry/entity-view.js';
import { Chips } from '../ui/chip.js';
import { counted } from '../ui/names.js';
import { fetchChanges } from './covered-texts.js';
import { placesOf } from './places.js';
import { viewsOf } from '../profile/asset-names.js';
import { renamedColumns } from './renamed-columns.js';

const MAX_SHOWN = 20;

interface StoredEdit {
  readonly fieldPath: string;
  readonly description?: string;
  readonly globalTags?: { tags?: { tag: string }[] };
  readonly glossaryTerms?: { terms?: { urn: string }[] };
}

/** What people said of a column that the schema no longer has. */
interface Orphan {
  readonly place: Required<Place>;
  readonly name: string;
  readonly description?: string;
  readonly tags: readonly string[];
  readonly terms: readonly string[];
}

function orphansOf(entity: EntityView): Orphan[] {
  const placed = new Set(
    entity.columns?.flatMap(({ edits }) => edits.map(({ urn, fieldPath }) => `${urn} ${fieldPath}`)),
  );
  return viewsOf(entity).flatMap(({ urn, aspects }) => {
    const stored = aspects.get(COLUMN_EDITS) as { editableSchemaFieldInfo?: StoredEdit[] } | undefined;
    return (stored?.editableSchemaFieldInfo ?? [])
      .filter(({ fieldPath }) => !placed.has(`${urn} ${fieldPath}`))
      .map(({ fieldPath, description, globalTags, glossaryTerms }) => ({
        place: { urn, aspect: COLUMN_EDITS, fieldPath },
        name: columnName(fieldPath),
        description,
        tags: globalTags?.tags?.map(({ tag }) => tag) ?? [],
        terms: glossaryTerms?.terms?.map((term) => term.urn) ?? [],
      }))
      .filter(({ description, tags, terms }) => description || tags.length + terms.length > 0);
  });
}

/** The edits of columns that are gone. Those of a column that seems renamed come first, with the offer to move them. */
export function OrphanedEdits({ entity }: EntityProps): ReactNode {
  const editing = useEditing(entity.urn);
  const [showsAll, setShowsAll] = useState(false);
  const orphans = useMemo(() => orphansOf(entity), [entity]);
  const successorOf = useSuccessors(entity, orphans);
  const all = orphans.map((orphan) => ({ orphan, successor: successorOf(orphan) }));
  const [renamed, dropped] = [all.filter(({ successor }) => successor), all.filter(({ successor }) => !successor)];
  const shown = showsAll ? [...renamed, ...dropped] : renamed.slice(0, MAX_SHOWN);
  if (all.length === 0) return null;
  return (
    <section className="stack tighter" aria-label="Orphaned edits" onClick={ignoreSecondClick}>
      {shown.map(({ orphan, successor }) => (
        <OrphanNotice
          key={`${orphan.place.urn} ${orphan.place.fieldPath}`}
          {...{ entity, orphan, successor, editing }}
        />
      ))}
      {shown.length < all.length && (
        <button className="link small" onClick={() => setShowsAll(true)}>
          Show the edits of {counted(all.length - shown.length, shown.length > 0 ? 'other column' : 'column')} that the
          schema no longer has
        </button>
      )}
    </section>
  );
}

function useSuccessors(entity: EntityView, orphans: readonly Orphan[]): (orphan: Orphan) => Column | undefined {
  const names = orphans.map(({ name }) => name);
  const histories = useQueries({
    queries: (orphans.length > 0 ? placesOf(entity, 'schemaMetadata') : []).map((place) => ({
      queryKey: ['renamed columns', place.urn, names],
      async queryFn() {
        const changes = await fetchChanges(place, (found) => {
          const renames = renamedColumns(found);
          return names.every((name) => renames.has(name));
        });
        return renamedColumns(changes);
      },
    })),
  });
  const renames = new Map(histories.flatMap(({ data }) => [...(data ?? [])]));
  const columns = new Map<string | undefined, Column>(
    renames.size > 0 ? entity.columns?.map((each) => [each.fieldPath, each]) : [],
  );
  const [oldName, path] = [
    columnMatcher([...renames.keys()]),
    columnMatcher([...columns.values()].map((each) => each.fieldPath)),
  ];
  return ({ name }) => {
    const last = renames.get(oldName(name) ?? name);
    return last === undefined ? undefined : columns.get(path(last));
  };
}

interface OrphanNoticeProps extends EntityProps {
  readonly orphan: Orphan;
  readonly successor: Column | undefined;
  readonly editing: Editing;
}

function OrphanNotice({ entity, orphan, successor, editing: { blocker, send } }: OrphanNoticeProps): ReactNode {
  const { place, name, description, tags, terms } = orphan;
  const newName = successor && columnName(successor.fieldPath);
  const removal = {
    ...patchAt(place, 'remove', pathIn(place)),
    ifVersion: entity.versions?.[place.urn]?.[place.aspect],
  };
  const button = (label: string, summary: string, edits: Edit[]): ReactNode => (
    <button
      className="button small"
      title={blocker}
      disabled={blocker !== undefined}
      onClick={() => send(summary, edits)}
    >
      {label}
    </button>
  );
  return (
    <div className={successor ? 'source-says new' : 'source-says panel padded'} role="group" aria-label={name}>
      <p>
        The edits of <strong>{name}</strong> are orphaned.{' '}
        {successor ? (
          <>
            The write that dropped it added <strong>{newName}</strong>, of the same type, in its place.
          </>
        ) : (
          'The column has been dropped.'
        )}
      </p>
      {description && <blockquote tabIndex={0}>{description}</blockquote>}
      <Chips urns={[...tags, ...terms]} />
      {description && successor?.description?.edited && (
        <p>{newName} has an edited description too. A move puts this one after it.</p>
      )}
      <div className="row wrap">
        {successor &&
          button(`Move to ${newName}`, `move the edits of ${name} to ${newName}`, [
            removal,
            ...additions(entity, orphan, successor),
          ])}
        {button('Discard', `discard the edits of ${name}`, [removal])}
      </div>
    </div>
  );
}

function additions(entity: EntityView, { description, tags, terms }: Orphan, column: Column): Edit[] {
  const place = columnEditPlace(column, entity.urn);
  const text = [...new Set([column.description?.edited && column.description.text, description])]
    .filter(Boolean)
    .join('\n\n');
  return [
    ...(description ? [patchAt(place, 'add', pathIn(place, 'description'), text)] : []),
    ...tags.map((tag) => addLabel(place, 'tag', tag)),
    ...terms.map((term) => addLabel(place, 'glossaryTerm', term)),
  ];
}
