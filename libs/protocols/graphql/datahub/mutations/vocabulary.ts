import type { Unset } from '../../inputs.js';
import type { Layer } from '../layer.js';
import { withInput, type Edit } from './edit.js';
import { firstOwnership, type OwnerInput } from './owners.js';

type Named = { name: string } & Unset<{ id: string; description: string }>;
type DomainInput = Named & Unset<{ parentDomain: string; owners: OwnerInput[] }>;
type GlossaryInput = Named & Unset<{ parentNode: string }>;
type ApplicationInput = { properties: Named } & Unset<{
  id: string;
  domainUrn: string;
  shouldAddCreatorAsOwner: boolean;
}>;

const ID = '"The last part of its URN. Without it, a UUID." id: String';
const NAMED = 'name: String!, description: String';

/** Each gives the URN of what it creates, but for an application, which is given itself. */
export const vocabulary: Layer = {
  types: `
    input CreateTagInput { ${ID}, ${NAMED} }
    input CreateDomainInput { ${ID}, ${NAMED}, parentDomain: String, owners: [OwnerInput!] }
    input CreateGlossaryEntityInput { ${ID}, ${NAMED}, parentNode: String }
    input CreateApplicationPropertiesInput { ${NAMED} }
    input CreateApplicationInput { ${ID}, properties: CreateApplicationPropertiesInput!, domainUrn: String, shouldAddCreatorAsOwner: Boolean }
  `,
  fields: {
    Mutation: {
      createTag: withInput('CreateTagInput', createTag, 'String'),
      createDomain: withInput('CreateDomainInput', createDomain, 'String'),
      createGlossaryTerm: withInput(
        'CreateGlossaryEntityInput',
        (input: GlossaryInput, edit) => define('glossaryTerm', input, edit),
        'String',
      ),
      createGlossaryNode: withInput(
        'CreateGlossaryEntityInput',
        (input: GlossaryInput, edit) => define('glossaryNode', input, edit),
        'String',
      ),
      createApplication: withInput('CreateApplicationInput', createApplication, 'Application'),
    },
  },
};

async function createTag({ id, name, description }: Named, edit: Edit): Promise<string> {
  return edit.create('tag', id, { tagProperties: { name, description }, ownership: await firstOwnership(null, edit) });
}

async function createDomain({ id, name, description, ...input }: DomainInput, edit: Edit): Promise<string> {
  const [parentDomain] = await edit.existing(input.parentDomain ? [input.parentDomain] : [], 'domain');
  return edit.create('domain', id, {
    domainProperties: { name, description, parentDomain, created: edit.stamp },
    ownership: input.owners?.length ? await firstOwnership(input.owners, edit) : undefined,
  });
}

async function define(
  entityType: string,
  { id, name, description, ...input }: GlossaryInput,
  edit: Edit,
): Promise<string> {
  const [parentNode] = await edit.existing(input.parentNode ? [input.parentNode] : [], 'glossaryNode');
  const termSource = entityType === 'glossaryTerm' ? 'INTERNAL' : undefined;
  return edit.create(entityType, id, {
    [`${entityType}Info`]: { name, definition: description ?? '', parentNode, termSource },
    ownership: await firstOwnership(null, edit),
  });
}

async function createApplication(
  { id, properties, domainUrn, shouldAddCreatorAsOwner }: ApplicationInput,
  edit: Edit,
): Promise<object> {
  const urn = edit.create('application', id, {
    applicationProperties: properties,
    domains: domainUrn ? { domains: await edit.existing([domainUrn], 'domain') } : undefined,
    ownership: shouldAddCreatorAsOwner ? await firstOwnership(null, edit) : undefined,
  });
  return { urn };
}
