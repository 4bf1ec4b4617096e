import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import type { DraftField } from '../../draft.js';
import type { Unset } from '../../inputs.js';
import type { EntityRef } from '../../reads.js';
import type { Layer } from '../layer.js';
import { mutation, withInput, type Edit } from './edit.js';
import { firstOwnership, type OwnerInput } from './owners.js';

type Parts = Unset<{
  title: string;
  contents: JsonObject;
  state: string;
  subType: string;
  relatedAssets: string[];
  relatedDocuments: string[];
  parentDocument: string;
}>;

type CreateInput = Parts & Unset<{ id: string; owners: OwnerInput[]; settings: JsonObject }>;

const CONTENTS = 'title: String, subType: String';
const RELATED = 'relatedAssets: [String!], relatedDocuments: [String!]';

export const documents: Layer = {
  types: `
    input DocumentContentInput { text: String! }
    input DocumentSettingsInput { showInGlobalContext: Boolean }
    input CreateDocumentInput {
      id: String, contents: DocumentContentInput!, ${CONTENTS}, ${RELATED}, parentDocument: String, settings: DocumentSettingsInput
      "Without it, UNPUBLISHED." state: DocumentState
      "Without them, the caller." owners: [OwnerInput!]
    }
    input UpdateDocumentContentsInput { urn: String!, contents: DocumentContentInput, ${CONTENTS} }
    input UpdateDocumentStatusInput { urn: String!, state: DocumentState! }
    "A list that is given replaces the stored one."
    input UpdateDocumentRelatedEntitiesInput { urn: String!, ${RELATED} }
    input UpdateDocumentSubTypeInput { urn: String!, subType: String }
    input UpdateDocumentSettingsInput { urn: String!, showInGlobalContext: Boolean! }
    input MoveDocumentInput { urn: String!, "Without it, to the top." parentDocument: String, "Another name for it." newParent: String }
  `,
  fields: {
    Mutation: {
      createDocument: withInput('CreateDocumentInput', create, 'String'),
      updateDocumentContents: updating('UpdateDocumentContentsInput'),
      updateDocumentStatus: updating('UpdateDocumentStatusInput'),
      updateDocumentRelatedEntities: updating('UpdateDocumentRelatedEntitiesInput'),
      updateDocumentSubType: withInput('UpdateDocumentSubTypeInput', ({ urn, subType }: EntityRef & Parts, edit) =>
        edit.set(edit.target(urn, 'document'), 'subTypes', { typeNames: subType ? [subType] : [] }),
      ),
      updateDocumentSettings: withInput('UpdateDocumentSettingsInput', ({ urn, ...settings }: { urn: string }, edit) =>
        edit.set(edit.target(urn, 'document'), 'documentSettings', { ...settings, lastModified: edit.stamp }),
      ),
      moveDocument: withInput(
        'MoveDocumentInput',
        async (input: EntityRef & Parts & Unset<{ newParent: string }>, edit) => {
          const parentDocument = input.parentDocument ?? input.newParent;
          const urn = await update({ urn: input.urn, parentDocument }, edit);
          if (!parentDocument) edit.patch(urn, 'documentInfo', [[['parentDocument']]]);
        },
      ),
      deleteDocument: {
        ...mutation('Boolean', 'urn: String!', ({ urn }: EntityRef, edit) =>
          edit.set(edit.target(urn, 'document'), 'status', { removed: true }),
        ),
        doc: 'A soft delete.',
      },
    },
  },
};

function updating(inputType: string): DraftField {
  return withInput(inputType, async (input: EntityRef & Parts, edit) => void (await update(input, edit)));
}

async function create(input: CreateInput, edit: Edit): Promise<string> {
  const info = await infoOf({ ...input, state: input.state ?? 'UNPUBLISHED' }, edit);
  return edit.create('document', input.id, {
    documentInfo: { ...info, source: { sourceType: 'NATIVE' }, created: edit.stamp },
    documentSettings: { showInGlobalContext: input.settings?.showInGlobalContext ?? true, lastModified: edit.stamp },
    subTypes: input.subType ? { typeNames: [input.subType] } : undefined,
    ownership: await firstOwnership(input.owners?.length ? input.owners : null, edit),
  });
}

async function update(input: EntityRef & Parts, edit: Edit): Promise<string> {
  const urn = edit.target(input.urn, 'document');
  if (!(await edit.current(urn, 'documentInfo'))) throw new Failure('notFound', `${urn} does not exist`);
  edit.set(urn, 'documentInfo', await infoOf(input, edit));
  if (input.subType) edit.set(urn, 'subTypes', { typeNames: [input.subType] });
  return urn;
}

async function infoOf(
  { title, contents, state, relatedAssets, relatedDocuments, parentDocument }: Parts,
  edit: Edit,
): Promise<JsonObject> {
  const [parent] = await edit.existing(parentDocument ? [parentDocument] : [], 'document');
  return {
    title,
    contents,
    status: state && { state },
    relatedAssets: relatedAssets?.map((asset) => ({ asset })),
    relatedDocuments: relatedDocuments?.map((document) => ({ document })),
    parentDocument: parent && { document: parent },
    lastModified: edit.stamp,
  };
}
