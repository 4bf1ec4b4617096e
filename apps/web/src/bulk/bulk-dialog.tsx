import { useState, type ReactNode } from 'react';
import { groupBy } from '#base/multimap';
import type { EntitySummary } from '#core/api';
import { STATEMENT_ASPECTS, statementsOf } from '#core/profile';
import { useModel, type ModelSchema } from '../api/model.js';
import { EditForm } from '../editing/edit-form.js';
import { EntityField } from '../editing/entity-field.js';
import { OWNER_SCOPE, OWNER_TYPES, OwnerType } from '../editing/owners.js';
import type { Patch } from '../editing/patches.js';
import type { Choice } from '../editing/picker.js';
import { fetchStored } from '../editing/stored-entity.js';
import { useRegistry } from '../registry/entity-registry.js';
import { Dialog } from '../ui/dialog.js';
import { counted } from '../ui/names.js';
import { Loaded } from '../ui/states.js';
import { BULK_CHANGES, type BulkChange, type Selected } from './bulk-changes.js';

interface BulkProps {
  readonly results: readonly EntitySummary[];
  readonly onClose: () => void;
}

/** One change for all selected results: one request, which one Undo takes back. */
export default function BulkDialog({ results, onClose }: BulkProps): ReactNode {
  const [label, setLabel] = useState(BULK_CHANGES[0]?.label);
  const change = BULK_CHANGES.find((each) => each.label === label);
  return (
    <Dialog title={`Change ${counted(results.length, 'result')}`} onClose={onClose}>
      <select aria-label="Change" value={label} onChange={({ target }) => setLabel(target.value)}>
        {BULK_CHANGES.map((each) => (
          <option key={each.label}>{each.label}</option>
        ))}
      </select>
      <Loaded query={useModel()}>
        {(model) =>
          change && <BulkForm key={label} model={model} change={change} results={results} onClose={onClose} />
        }
      </Loaded>
    </Dialog>
  );
}

function allows(model: ModelSchema, entityType: string, { needs }: BulkChange): boolean {
  if ('aspect' in needs) return model.entity(entityType)?.aspects.includes(needs.aspect) ?? false;
  return model.outgoing(needs.referrer).some(({ name, other }) => name === needs.relationship && other === entityType);
}

async function fetchSelected({ urn, names = [urn] }: EntitySummary): Promise<Selected> {
  const stored = await Promise.all(names.map((name) => fetchStored(name, STATEMENT_ASPECTS)));
  const deprecatedNames = stored.filter(({ aspects }) => aspects.deprecation?.deprecated).map((name) => name.urn);
  return { ...statementsOf(stored), urn, names, deprecatedNames };
}

/** One for each aspect, so that a data product gets one change and not one for each result. */
function mergedPatches(patches: readonly Patch[]): Patch[] {
  return [...groupBy(patches, ({ urn, aspectName }) => `${aspectName} ${urn}`).values()].flatMap(([first, ...rest]) =>
    first ? { ...first, operations: [first, ...rest].flatMap(({ operations }) => operations) } : [],
  );
}

function BulkForm({
  model,
  change,
  results,
  onClose,
}: BulkProps & { model: ModelSchema; change: BulkChange }): ReactNode {
  const registry = useRegistry();
  const [choice, setChoice] = useState<Choice>();
  const [ownerType, setOwnerType] = useState<string>(OWNER_TYPES[0]);
  const [note, setNote] = useState('');
  const unfitTypes = [...new Set(results.map(({ entityType }) => entityType))].filter(
    (type) => !allows(model, type, change),
  );
  const fit = results.filter(({ entityType }) => !unfitTypes.includes(entityType));
  const needsChoice = change.asks.some((asked) => asked !== 'ownerType' && asked !== 'note');

  async function edits(): Promise<Patch[]> {
    const input = { urn: choice?.urn ?? '', ownerType, note: note.trim() };
    return mergedPatches((await Promise.all(fit.map(fetchSelected))).flatMap((asset) => change.edits(asset, input)));
  }
  function field(asked: BulkChange['asks'][number], at: number): ReactNode {
    if (asked === 'ownerType') return <OwnerType key={at} value={ownerType} onChange={setOwnerType} />;
    if (asked === 'note')
      return (
        <textarea
          key={at}
          aria-label="Note"
          placeholder="Why, and what to do about it"
          value={note}
          onChange={({ target }) => setNote(target.value)}
        />
      );
    const [label, scope] =
      asked === 'owner'
        ? ['Owner', OWNER_SCOPE]
        : [registry.get(asked.entityType).label, { entityTypes: [asked.entityType] }];
    return <EntityField key={at} label={label} {...scope} urn={choice?.urn} onChange={setChoice} />;
  }

  return (
    <EditForm
      summary={`${change.label.toLowerCase()}${choice ? `, “${choice.name}”,` : ''} for ${counted(fit.length, 'result')}`}
      edits={edits}
      verb={`Apply to ${counted(fit.length, 'result')}`}
      blocker={
        fit.length === 0 ? 'None of them can have this.' : needsChoice && !choice ? 'Choose one first.' : undefined
      }
      onSaved={onClose}
      onCancel={onClose}
    >
      {change.asks.map(field)}
      {unfitTypes.length > 0 && (
        <p className="notice warning">
          This leaves out {counted(results.length - fit.length, 'result')} whose type cannot have it:{' '}
          {unfitTypes.map((type) => registry.get(type).plural).join(', ')}.
        </p>
      )}
    </EditForm>
  );
}
