import { Failure } from '#base/errors';
import { assetOf, COLUMN_TYPE, entityTypeOf, partsOf } from '#base/urn';
import { descriptionAspectOf, descriptionFieldOf, isRequired, requiredBesideDescription } from '#core/profile';
import type { Unset } from '../../inputs.js';
import type { Layer } from '../layer.js';
import { mutation, withInput, type Edit } from './edit.js';
import { setOnColumn } from './labels.js';
import {
  entitiesOf,
  refsTo,
  RESOURCE,
  resourceOf,
  RESOURCES,
  SUB_RESOURCE,
  wholeEntitiesOf,
  type ResourceRef,
} from './resource.js';

type Deprecation = { deprecated: boolean } & Unset<{ note: string; decommissionTime: number; replacement: string }>;
type Resources = { resources: ResourceRef[] };
type Link = ResourceRef & { linkUrl: string; label: string };

const DEPRECATION = 'deprecated: Boolean!, note: String, decommissionTime: Long, replacement: String';

/** What people say about an entity: its description, domain, application, links, deprecation and removal. */
export const statements: Layer = {
  types: `
    input DescriptionUpdateInput { "Empty text takes an edit away." description: String!, ${RESOURCE} }
    input BatchSetDomainInput { "Without it, the domain is cleared." domainUrn: String, ${RESOURCES} }
    input BatchSetApplicationInput { "Without it, the application is cleared." applicationUrn: String, resourceUrns: [String!]! }
    input UpdateDeprecationInput { urn: String!, ${SUB_RESOURCE}, ${DEPRECATION} }
    input BatchUpdateDeprecationInput { ${RESOURCES}, ${DEPRECATION} }
    input BatchUpdateSoftDeletedInput { urns: [String!]!, deleted: Boolean! }
    input AddLinkInput { linkUrl: String!, label: String!, resourceUrn: String! }
    input RemoveLinkInput { linkUrl: String!, resourceUrn: String! }
  `,
  fields: {
    Mutation: {
      updateDescription: withInput('DescriptionUpdateInput', (input: ResourceRef & { description: string }, edit) =>
        describe(input, input.description, edit),
      ),
      setDomain: mutation(
        'Boolean',
        'entityUrn: String!, domainUrn: String!',
        (args: { entityUrn: string; domainUrn: string }, edit) =>
          assign('domain', args.domainUrn, [{ resourceUrn: args.entityUrn }], edit),
      ),
      unsetDomain: mutation('Boolean', 'entityUrn: String!', (args: { entityUrn: string }, edit) =>
        assign('domain', null, [{ resourceUrn: args.entityUrn }], edit),
      ),
      batchSetDomain: withInput('BatchSetDomainInput', (input: Resources & Unset<{ domainUrn: string }>, edit) =>
        assign('domain', input.domainUrn, input.resources, edit),
      ),
      batchSetApplication: withInput(
        'BatchSetApplicationInput',
        (input: { resourceUrns: string[]; applicationUrn?: string | null }, edit) =>
          assign('application', input.applicationUrn, refsTo(input.resourceUrns), edit),
      ),
      updateDeprecation: withInput('UpdateDeprecationInput', (input: Deprecation & { urn: string }, edit) =>
        deprecate([{ ...input, resourceUrn: input.urn }], input, edit),
      ),
      batchUpdateDeprecation: withInput('BatchUpdateDeprecationInput', (input: Deprecation & Resources, edit) =>
        deprecate(input.resources, input, edit),
      ),
      batchUpdateSoftDeleted: withInput(
        'BatchUpdateSoftDeletedInput',
        async (input: { urns: string[]; deleted: boolean }, edit) => {
          for (const urn of await entitiesOf(refsTo(input.urns), edit))
            edit.set(urn, 'status', { removed: input.deleted });
        },
      ),
      addLink: withInput('AddLinkInput', ({ resourceUrn, linkUrl: url, label: description }: Link, edit) =>
        edit.patch(edit.target(resourceUrn), 'institutionalMemory', [[['elements', url, 'description'], description]]),
      ),
      removeLink: withInput('RemoveLinkInput', ({ resourceUrn, linkUrl }: Link, edit) =>
        edit.patch(edit.target(resourceUrn), 'institutionalMemory', [[['elements', linkUrl]]]),
      ),
    },
  },
};

export async function describe(ref: ResourceRef, text: string, edit: Edit): Promise<void> {
  const { resourceUrn } = ref;
  const column = entityTypeOf(edit.locate(resourceUrn).urn) === COLUMN_TYPE && ref.subResource == null;
  const { urn, fieldPath } = await resourceOf(
    column
      ? { resourceUrn: assetOf(resourceUrn), subResourceType: 'DATASET_FIELD', subResource: partsOf(resourceUrn)[1] }
      : ref,
    edit,
  );
  if (fieldPath !== undefined) return setOnColumn(urn, fieldPath, 'description', text || undefined, edit);
  const { entity } = edit.locate(urn);
  const aspectName = descriptionAspectOf(entity);
  if (!aspectName) throw new Failure('unsupported', `${urn}: the entity type ${entity.name} has no description`);
  const [aspect, name] = [entity.aspects.get(aspectName), descriptionFieldOf(aspectName)];
  const required = requiredBesideDescription(aspect, urn);
  if (Object.keys(required).length > 0 && !(await edit.current(urn, aspectName))) edit.set(urn, aspectName, required);
  edit.patch(urn, aspectName, [[[name], text || (isRequired(aspect, name) ? '' : undefined)]]);
}

export async function deprecate(refs: readonly ResourceRef[], input: Deprecation, edit: Edit): Promise<void> {
  const { deprecated, note, decommissionTime, replacement } = input;
  const value = { deprecated, note: note ?? '', decommissionTime, replacement, actor: edit.stamp.actor };
  for (const urn of await entitiesOf(refs, edit)) edit.put(urn, 'deprecation', value);
}

/** Makes it the only one. The aspect and its list are both named by the entity type's plural. */
async function assign(
  entityType: string,
  given: string | null | undefined,
  refs: readonly ResourceRef[],
  edit: Edit,
): Promise<void> {
  const urns = await edit.existing(given == null ? [] : [given], entityType);
  const plural = `${entityType}s`;
  const assignTo = async (urn: string): Promise<void> => {
    if (urns.length > 0 || (await edit.current(urn, plural))) edit.set(urn, plural, { [plural]: urns });
  };
  await Promise.all((await wholeEntitiesOf(refs, `the ${entityType}`, edit)).map(assignTo));
}
