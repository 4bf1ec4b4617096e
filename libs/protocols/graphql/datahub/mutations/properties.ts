import { randomUUID } from 'node:crypto';
import type { GraphQLResolveInfo } from 'graphql';
import { Failure } from '#base/errors';
import type { JsonObject } from '#base/json';
import { criterionOf } from '#core/catalog';
import type { Unset } from '../../inputs.js';
import type { EntityRef } from '../../reads.js';
import { findAll } from '../../search-fields.js';
import { noteHolder } from '../holder.js';
import type { Layer } from '../layer.js';
import { withInput, type Edit, type Step } from './edit.js';
import { resourceOf } from './resource.js';

type Value = Unset<{ stringValue: string; numberValue: number; description: string }>;
type Described = Unset<{ displayName: string; description: string; immutable: boolean; settings: JsonObject }>;

type CreateInput = Described & { valueType: string; entityTypes: string[] } & Unset<{
    id: string;
    qualifiedName: string;
    cardinality: string;
    allowedValues: Value[];
    allowedPlatforms: string[];
    typeQualifier: JsonObject;
  }>;

type UpdateInput = Described &
  EntityRef &
  Unset<{
    setCardinalityAsMultiple: boolean;
    newAllowedValues: Value[];
    newEntityTypes: string[];
    newAllowedPlatforms: string[];
    typeQualifier: Unset<{ newAllowedTypes: string[] }>;
  }>;

interface Assignments {
  readonly assetUrn: string;
  readonly structuredPropertyInputParams?: readonly { structuredPropertyUrn: string; values: Value[] }[];
  readonly structuredPropertyUrns?: readonly string[];
}

const TYPE = 'structuredProperty';
const VALUE = 'stringValue: String, numberValue: Float';
const DESCRIBED =
  'displayName: String, description: String, immutable: Boolean, settings: StructuredPropertySettingsInput';

export const properties: Layer = {
  types: `
    input PropertyValueInput { ${VALUE} }
    input StructuredPropertyInputParams { structuredPropertyUrn: String!, values: [PropertyValueInput!]! }
    input UpsertStructuredPropertiesInput { assetUrn: String!, structuredPropertyInputParams: [StructuredPropertyInputParams!]! }
    input RemoveStructuredPropertiesInput { assetUrn: String!, structuredPropertyUrns: [String!]! }

    input AllowedValueInput { ${VALUE}, description: String }
    input TypeQualifierInput { allowedTypes: [String!] }
    input UpdateTypeQualifierInput { newAllowedTypes: [String!] }
    input StructuredPropertySettingsInput {
      isHidden: Boolean, showInSearchFilters: Boolean, showInAssetSummary: Boolean, hideInAssetSummaryWhenEmpty: Boolean
      showAsAssetBadge: Boolean, showInColumnsTable: Boolean
    }
    input CreateStructuredPropertyInput {
      id: String, qualifiedName: String, valueType: String!, entityTypes: [String!]!, cardinality: PropertyCardinality
      allowedValues: [AllowedValueInput!], allowedPlatforms: [String!], typeQualifier: TypeQualifierInput, ${DESCRIBED}
    }
    input UpdateStructuredPropertyInput {
      urn: String!, setCardinalityAsMultiple: Boolean, newAllowedValues: [AllowedValueInput!], newEntityTypes: [String!]
      newAllowedPlatforms: [String!], typeQualifier: UpdateTypeQualifierInput, ${DESCRIBED}
    }
    input DeleteStructuredPropertyInput { urn: String! }
  `,
  fields: {
    Mutation: {
      upsertStructuredProperties: withInput('UpsertStructuredPropertiesInput', assign, 'StructuredProperties'),
      removeStructuredProperties: withInput('RemoveStructuredPropertiesInput', assign, 'StructuredProperties'),
      createStructuredProperty: withInput('CreateStructuredPropertyInput', create, 'StructuredPropertyEntity'),
      updateStructuredProperty: withInput('UpdateStructuredPropertyInput', update, 'StructuredPropertyEntity'),
      deleteStructuredProperty: withInput('DeleteStructuredPropertyInput', deleteWithValues),
    },
  },
};

/** The commit holds the values to their definitions. Gives all of the asset's properties, as they are afterwards. */
async function assign(input: Assignments, edit: Edit, info: GraphQLResolveInfo): Promise<() => Promise<JsonObject>> {
  const { urn } = await resourceOf({ resourceUrn: input.assetUrn }, edit);
  const pathTo = (property: string): string[] => ['properties', edit.locate(property, TYPE).urn];
  edit.patch(urn, 'structuredProperties', [
    ...(input.structuredPropertyUrns ?? []).map((property): Step => [pathTo(property)]),
    ...(input.structuredPropertyInputParams ?? []).map(({ structuredPropertyUrn, values }): Step => [
      [...pathTo(structuredPropertyUrn), 'values'],
      values.map(valueOf),
    ]),
  ]);
  noteHolder(info, { urn });
  return async () => (await edit.reads.value({ urn }, 'structuredProperties')) ?? { properties: [] };
}

function valueOf({ stringValue, numberValue }: Value): { string: string } | { double: number } {
  if (stringValue != null && numberValue == null) return { string: stringValue };
  if (numberValue != null && stringValue == null) return { double: numberValue };
  throw new Failure('invalid', 'a value needs either a stringValue or a numberValue');
}

function allowedValueOf(given: Value): JsonObject {
  return { value: valueOf(given), description: given.description };
}

function create({ id, qualifiedName, settings, allowedValues, ...same }: CreateInput, edit: Edit): EntityRef {
  const name = id ?? qualifiedName ?? randomUUID();
  if (name !== (qualifiedName ?? name)) throw new Failure('invalid', 'id and qualifiedName: they must be the same');
  const stamps = { created: edit.stamp, lastModified: edit.stamp };
  const urn = edit.create(TYPE, name, {
    propertyDefinition: { ...same, qualifiedName: name, allowedValues: allowedValues?.map(allowedValueOf), ...stamps },
    structuredPropertySettings: settings ?? undefined,
  });
  return { urn };
}

async function update(input: UpdateInput, edit: Edit): Promise<EntityRef> {
  const { displayName, description, immutable, settings } = input;
  const urn = edit.target(input.urn, TYPE);
  await definitionOf(urn, edit);
  const cardinality = input.setCardinalityAsMultiple ? 'MULTIPLE' : undefined;
  const adding = (path: string[], urns: readonly string[] | null | undefined): Step[] =>
    (urns ?? []).map((each) => [[...path, each], each]);
  edit.set(urn, 'propertyDefinition', { displayName, description, immutable, cardinality, lastModified: edit.stamp });
  edit.patch(urn, 'propertyDefinition', [
    ...adding(['entityTypes'], input.newEntityTypes),
    ...adding(['allowedPlatforms'], input.newAllowedPlatforms),
    ...adding(['typeQualifier', 'allowedTypes'], input.typeQualifier?.newAllowedTypes),
    ...(input.newAllowedValues ?? []).map((each): Step => [
      ['allowedValues', String(each.stringValue ?? each.numberValue)],
      allowedValueOf(each),
    ]),
  ]);
  edit.set(urn, 'structuredPropertySettings', settings ?? {});
  return { urn };
}

async function deleteWithValues(input: EntityRef, edit: Edit): Promise<void> {
  const urn = edit.target(input.urn, TYPE);
  const { qualifiedName } = await definitionOf(urn, edit);
  const filter = [[criterionOf({ field: `structuredProperties.${qualifiedName}`, condition: 'EXISTS' })]];
  edit.delete(urn);
  for (const asset of await findAll({ filter }, edit.reads))
    edit.patch(asset, 'structuredProperties', [[['properties', urn]]]);
}

async function definitionOf(urn: string, edit: Edit): Promise<{ qualifiedName: string }> {
  const definition = await edit.current<{ qualifiedName: string }>(urn, 'propertyDefinition');
  if (!definition) throw new Failure('notFound', `${urn} has no definition`);
  return definition;
}
