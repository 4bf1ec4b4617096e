import { ChevronDown } from 'lucide-react';
import { lazy, Suspense, useRef, useState, type ComponentType, type ReactNode } from 'react';
import { useModel, type ModelSchema } from '../api/model.js';
import { useEditBlocker } from '../api/session.js';
import { isCurated, namingOf } from '../authoring/naming.js';
import { viewsOf } from '../profile/asset-names.js';
import { useRegistry, type EntityEntry, type EntityProps } from '../registry/entity-registry.js';
import type { EntityView } from '../registry/entity-view.js';
import type { Edit } from './patches.js';
import { performOrReport, proposing } from './save.js';
import { liftDeprecation, setRetired } from './statement-edits.js';

export interface ActionProps extends EntityProps {
  readonly onClose: () => void;
}

/** It opens a dialog, or needs to know no more. */
type Action = { readonly label: string } & (
  { readonly Dialog: ComponentType<ActionProps> } | { readonly summary: string; readonly edits: readonly Edit[] }
);

const RenameDialog = lazy(() => import('../authoring/rename-dialog.js'));
const MoveDialog = lazy(() => import('../authoring/move-dialog.js'));
const RetireDialog = lazy(() => import('../authoring/retire-dialog.js'));
const DeprecationDialog = lazy(() => import('../authoring/deprecation-dialog.js'));
const LineageDialog = lazy(() => import('../authoring/lineage-dialog.js'));
const TwinsDialog = lazy(() => import('../authoring/twins-dialog.js'));
const AspectDialog = lazy(() => import('../aspect-form/aspect-dialog.js'));

/** What the model and the registry allow for this entity. */
function actionsFor(entity: EntityView, model: ModelSchema, entry: EntityEntry): Action[] {
  const { urn, name, entityType, exists, removed, deprecation } = entity;
  const allows = (aspect: string): boolean => model.entity(entityType)?.aspects.includes(aspect) ?? false;
  const curated = isCurated(model, entityType, entry);
  const naming = curated ? namingOf(model, entityType) : undefined;
  const deprecated = viewsOf(entity).filter(({ aspects }) => aspects.get('deprecation')?.deprecated === true);
  const actions: (Action | false | undefined)[] = [
    naming && { label: 'Rename…', Dialog: RenameDialog },
    naming?.parent && { label: 'Move…', Dialog: MoveDialog },
    allows('deprecation') && { label: deprecation ? 'Edit deprecation…' : 'Deprecate…', Dialog: DeprecationDialog },
    deprecation && {
      label: 'Lift deprecation',
      summary: `lift the deprecation of ${name}`,
      edits: deprecated.map((each) => liftDeprecation(each.urn)),
    },
    model.hasLineage(entityType) && { label: 'Edit lineage…', Dialog: LineageDialog },
    allows('twinDecisions') && { label: 'Same data as…', Dialog: TwinsDialog },
    { label: 'Edit an aspect…', Dialog: AspectDialog },
    removed && { label: 'Restore', summary: `restore ${name}`, edits: [setRetired(urn, false)] },
    exists && entry.deletable && { label: 'Delete…', Dialog: RetireDialog },
    exists && !removed && curated && { label: 'Retire…', Dialog: RetireDialog },
  ];
  return actions.filter((action) => !!action);
}

/** The menu in a profile's heading. */
export function EntityActions({ entity }: EntityProps): ReactNode {
  const model = useModel().data;
  const entry = useRegistry().get(entity.entityType);
  const blocker = useEditBlocker(entity.urn);
  const opener = useRef<HTMLButtonElement>(null);
  const [isOpen, setIsOpen] = useState(false);
  const [opened, setOpened] = useState<{ Dialog: ComponentType<ActionProps> }>();

  function closeMenu(): void {
    setIsOpen(false);
    opener.current?.focus();
  }
  function closeDialog(): void {
    setOpened(undefined);
    // Until the dialog has left the document, the page cannot take the focus.
    requestAnimationFrame(() => opener.current?.focus());
  }
  function choose(action: Action): void {
    closeMenu();
    if ('Dialog' in action) setOpened(action);
    else void performOrReport(action.summary, proposing(action.edits));
  }

  return (
    <>
      <div
        className="action-menu"
        onBlur={({ currentTarget, relatedTarget }) => !currentTarget.contains(relatedTarget) && setIsOpen(false)}
        onKeyDown={({ key }) => key === 'Escape' && closeMenu()}
        // Safari gives a button no focus on a click, so the menu would close before the click ends.
        onMouseDown={(event) => {
          event.preventDefault();
          opener.current?.focus();
        }}
      >
        <button
          ref={opener}
          className="button"
          aria-expanded={isOpen}
          title={blocker}
          disabled={blocker !== undefined || !model}
          onClick={() => setIsOpen(!isOpen)}
        >
          Actions
          <ChevronDown size={14} />
        </button>
        {isOpen && model && (
          <div className="panel" role="group" aria-label="Actions">
            {actionsFor(entity, model, entry).map((action) => (
              <button key={action.label} onClick={() => choose(action)}>
                {action.label}
              </button>
            ))}
          </div>
        )}
      </div>
      <Suspense>{opened && <opened.Dialog entity={entity} onClose={closeDialog} />}</Suspense>
    </>
  );
}
