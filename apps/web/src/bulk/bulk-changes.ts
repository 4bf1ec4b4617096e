import type { Statements } from '#core/api';
import { operation, type Patch } from '../editing/patches.js';
import {
  addLabel,
  assignDomain,
  deprecate,
  LABELS,
  liftDeprecation,
  ownerPatch,
  removeDomain,
  removeLabel,
  removeOwner,
  type LabelKind,
} from '../editing/statement-edits.js';

/** A selected result, with what its names state. `urn` is the name that new items go to. */
export interface Selected extends Statements {
  readonly urn: string;
  readonly names: readonly string[];
  readonly deprecatedNames: readonly string[];
}

export interface BulkInput {
  /** The tag, term, owner, domain or data product that was chosen. */
  readonly urn: string;
  readonly ownerType: string;
  readonly note: string;
}

export interface BulkChange {
  readonly label: string;
  /** What the model must allow a result's type. */
  readonly needs: { readonly aspect: string } | { readonly referrer: string; readonly relationship: string };
  readonly asks: readonly ('owner' | 'ownerType' | 'note' | { readonly entityType: string })[];
  /** None for a result that is so already. */
  readonly edits: (asset: Selected, input: BulkInput) => Patch[];
}

function labelChanges(kind: LabelKind): BulkChange[] {
  const { noun, aspect, list } = LABELS[kind];
  const common = { needs: { aspect }, asks: [{ entityType: kind }] };
  return [
    {
      ...common,
      label: `Add a ${noun}`,
      edits: (asset, { urn }) => (asset[list].some((label) => label.urn === urn) ? [] : [addLabel(asset, kind, urn)]),
    },
    {
      ...common,
      label: `Remove a ${noun}`,
      edits: (asset, { urn }) =>
        asset[list].filter((label) => label.urn === urn).flatMap((label) => removeLabel(kind, label)),
    },
  ];
}

function productChange(label: string, op: 'add' | 'remove'): BulkChange {
  return {
    label,
    needs: { referrer: 'dataProduct', relationship: 'DataProductContains' },
    asks: [{ entityType: 'dataProduct' }],
    edits: (asset, { urn }) => [
      {
        urn,
        aspectName: 'dataProductProperties',
        // Setting only the key leaves the other fields of an asset that is there already.
        operations:
          op === 'add'
            ? [operation(op, ['assets', asset.urn, 'destinationUrn'], asset.urn)]
            : asset.names.map((name) => operation(op, ['assets', name])),
      },
    ],
  };
}

export const BULK_CHANGES: readonly BulkChange[] = [
  ...labelChanges('tag'),
  ...labelChanges('glossaryTerm'),
  {
    label: 'Add an owner',
    needs: { aspect: 'ownership' },
    asks: ['ownerType', 'owner'],
    edits: (asset, { urn: owner, ownerType: type }) =>
      asset.owners.some((each) => each.owner === owner && each.type === type)
        ? []
        : [ownerPatch(asset.urn, 'add', { owner, type })],
  },
  {
    label: 'Remove an owner',
    needs: { aspect: 'ownership' },
    asks: ['owner'],
    edits: ({ owners }, { urn }) => owners.filter(({ owner }) => owner === urn).flatMap(removeOwner),
  },
  {
    label: 'Set the domain',
    needs: { aspect: 'domains' },
    asks: [{ entityType: 'domain' }],
    edits: ({ urn, domains }, input) =>
      domains.length === 1 && domains[0]?.urn === input.urn ? [] : assignDomain(urn, domains, input.urn),
  },
  {
    label: 'Remove the domain',
    needs: { aspect: 'domains' },
    asks: [],
    edits: ({ domains }) => domains.flatMap(removeDomain),
  },
  productChange('Add to a data product', 'add'),
  productChange('Remove from a data product', 'remove'),
  {
    label: 'Deprecate',
    needs: { aspect: 'deprecation' },
    asks: ['note'],
    edits: ({ urn, deprecation }, { note }) => (deprecation ? [] : [deprecate(urn, { note })]),
  },
  {
    label: 'Lift deprecation',
    needs: { aspect: 'deprecation' },
    asks: [],
    edits: ({ deprecatedNames }) => deprecatedNames.map(liftDeprecation),
  },
];
