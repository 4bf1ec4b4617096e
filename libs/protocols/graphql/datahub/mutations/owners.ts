import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { Unset } from '../../inputs.js';
import type { Layer } from '../layer.js';
import { roleOf, SYSTEM_ROLE } from '../records.js';
import { withInput, type Edit } from './edit.js';
import { RESOURCES, wholeEntitiesOf, type ResourceRef } from './resource.js';

type Role = Unset<{ type: string; ownershipTypeUrn: string }>;
export type OwnerInput = Role & Unset<{ ownerUrn: string; owner: string; ownerEntityType: string }>;

type Owner = { owner: string; type: string; typeUrn?: string };

const ROLE = 'type: OwnershipType, ownershipTypeUrn: String';
const ENTITY_TYPES: Readonly<Record<string, string>> = { CORP_USER: 'corpuser', CORP_GROUP: 'corpGroup' };
const SYSTEM_ROLES = new Set(['TECHNICAL_OWNER', 'BUSINESS_OWNER', 'DATA_STEWARD', 'NONE']);

export const owners: Layer = {
  types: `
    enum OwnerEntityType { CORP_USER CORP_GROUP }
    input OwnerInput { ownerUrn: String, "Another name for ownerUrn." owner: String, ownerEntityType: OwnerEntityType, ${ROLE} }
    input AddOwnerInput { ownerUrn: String!, ownerEntityType: OwnerEntityType, ${ROLE}, resourceUrn: String! }
    input AddOwnersInput { owners: [OwnerInput!]!, resourceUrn: String! }
    input BatchAddOwnersInput { owners: [OwnerInput!]!, "For the owners that name no role." ownershipTypeUrn: String, ${RESOURCES} }
    input RemoveOwnerInput { ownerUrn: String!, "Without it, every role." ownershipTypeUrn: String, resourceUrn: String! }
    input BatchRemoveOwnersInput { ownerUrns: [String!]!, "Without it, every role." ownershipTypeUrn: String, ${RESOURCES} }
  `,
  fields: {
    Mutation: {
      addOwner: withInput('AddOwnerInput', (input: OwnerInput & ResourceRef, edit) => add([input], [input], edit)),
      addOwners: withInput('AddOwnersInput', (input: { owners: OwnerInput[] } & ResourceRef, edit) =>
        add(input.owners, [input], edit),
      ),
      batchAddOwners: withInput(
        'BatchAddOwnersInput',
        ({ owners, ownershipTypeUrn, resources }: Role & { owners: OwnerInput[]; resources: ResourceRef[] }, edit) =>
          add(
            owners.map((each) => (each.type || each.ownershipTypeUrn ? each : { ...each, ownershipTypeUrn })),
            resources,
            edit,
          ),
      ),
      removeOwner: withInput('RemoveOwnerInput', (input: Role & ResourceRef & { ownerUrn: string }, edit) =>
        remove([input.ownerUrn], input, [input], edit),
      ),
      batchRemoveOwners: withInput(
        'BatchRemoveOwnersInput',
        (input: Role & { ownerUrns: string[]; resources: ResourceRef[] }, edit) =>
          remove(input.ownerUrns, input, input.resources, edit),
      ),
    },
  },
};

/** As they are stored, each once. Throws unless each owner exists, and each role that is named by its URN. */
export async function ownersOf(inputs: readonly OwnerInput[], edit: Edit): Promise<Owner[]> {
  const owners = await Promise.all(inputs.map((input) => ownerOf(input, edit)));
  return [...new Map(owners.map((owner) => [keyOf(owner), owner])).values()];
}

/** The `ownership` of a new entity: these owners, or without them its creator. */
export async function firstOwnership(
  inputs: readonly OwnerInput[] | null | undefined,
  edit: Edit,
): Promise<JsonObject> {
  const creator = { owner: edit.stamp.actor, type: 'TECHNICAL_OWNER' };
  const owners = inputs ? await ownersOf(inputs, edit) : [{ ...creator, typeUrn: roleOf(creator) }];
  return { owners, lastModified: edit.stamp };
}

async function ownerOf(
  { ownerUrn, owner: alias, ownerEntityType, type, ownershipTypeUrn }: OwnerInput,
  edit: Edit,
): Promise<Owner> {
  const urn = ownerUrn ?? alias;
  if (urn == null) throw new Failure('invalid', 'ownerUrn: missing');
  const [owner = urn] = await edit.existing([urn], ENTITY_TYPES[ownerEntityType ?? '']);
  if (ownershipTypeUrn == null) {
    if (type == null || type === 'CUSTOM')
      throw new Failure('invalid', `${owner}: give its role as a type or an ownershipTypeUrn`);
    return { owner, type, typeUrn: roleOf({ type }) };
  }
  const [typeUrn = ownershipTypeUrn] = await edit.existing([ownershipTypeUrn], 'ownershipType');
  const system = typeUrn.replace(SYSTEM_ROLE, '').toUpperCase();
  return { owner, type: SYSTEM_ROLES.has(system) ? system : 'CUSTOM', typeUrn };
}

const keyOf = (owner: Owner): string => `${owner.owner} ${roleOf(owner)}`;
const pathOf = ({ owner, type, typeUrn = '' }: Owner): string[] => ['owners', owner, type, typeUrn];

/** A source may have stated the same role without its URN, so what is there is compared by role. */
async function add(inputs: readonly OwnerInput[], refs: readonly ResourceRef[], edit: Edit): Promise<void> {
  const added = await ownersOf(inputs, edit);
  await forOwnersOf(refs, edit, (urn, stated) => {
    const known = new Set(stated.map(keyOf));
    const fresh = added.filter((owner) => !known.has(keyOf(owner)));
    edit.patch(
      urn,
      'ownership',
      fresh.map((owner) => [pathOf(owner), { ...owner, source: { type: 'MANUAL' } }]),
    );
  });
}

async function remove(
  urns: readonly string[],
  { ownershipTypeUrn }: Role,
  refs: readonly ResourceRef[],
  edit: Edit,
): Promise<void> {
  const removed = new Set(urns.map((urn) => edit.locate(urn).urn));
  const role = ownershipTypeUrn && edit.locate(ownershipTypeUrn, 'ownershipType').urn;
  await forOwnersOf(refs, edit, (urn, stated) => {
    const found = stated.filter((each) => removed.has(each.owner) && (!role || roleOf(each) === role));
    edit.patch(
      urn,
      'ownership',
      found.map((owner) => [pathOf(owner)]),
    );
  });
}

async function forOwnersOf(
  refs: readonly ResourceRef[],
  edit: Edit,
  change: (urn: string, stated: readonly Owner[]) => void,
): Promise<void> {
  const urns = await wholeEntitiesOf(refs, 'an owner', edit);
  await Promise.all(
    urns.map(async (urn) => change(urn, (await edit.current<{ owners: Owner[] }>(urn, 'ownership'))?.owners ?? [])),
  );
}
