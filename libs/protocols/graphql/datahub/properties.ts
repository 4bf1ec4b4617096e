import { entityTypeOf, parseUrn } from '#base/urn';
import { entityTypeSymbol, OTHER } from '../names.js';
import { ASSOCIATED_URN, field, refer, referAll, stored, type Layer } from './layer.js';
import { resolvedStamp } from './records.js';

interface StoredValue {
  readonly string?: string;
  readonly double?: number | bigint;
}

interface Named {
  readonly qualifiedName: string;
}

const lastPart = ({ qualifiedName }: Named): string => qualifiedName.slice(qualifiedName.lastIndexOf('.') + 1);

/** DataHub's shapes of structured properties and their definitions. */
export const properties: Layer = {
  types: `
    type StringValue { stringValue: String }
    type NumberValue { numberValue: Float }
    union PropertyValue = StringValue | NumberValue
    type TypeQualifier { allowedTypes: [EntityTypeEntity] }
    enum StdDataType { STRING NUMBER URN RICH_TEXT DATE OTHER }
  `,
  fields: {
    StructuredPropertyEntity: { definition: 'propertyDefinition', settings: 'structuredPropertySettings' },
    StructuredPropertyDefinition: {
      valueType: stored('DataTypeEntity', 'valueType', refer),
      typeQualifier: stored('TypeQualifier', 'typeQualifier.allowedTypes', (urns: string[]) => ({
        allowedTypes: referAll(urns),
      })),
      allowedPlatforms: stored('[DataPlatform]', 'allowedPlatforms', referAll),
      created: stored('ResolvedAuditStamp', 'created', resolvedStamp),
      lastModified: stored('ResolvedAuditStamp', 'lastModified', resolvedStamp),
    },
    AllowedValue: { value: stored('PropertyValue', 'value', propertyValueOf) },
    StructuredPropertiesEntry: {
      structuredProperty: stored('StructuredPropertyEntity', 'propertyUrn', refer),
      values: stored('[PropertyValue]', 'values', (values: StoredValue[]) => values.map(propertyValueOf)),
      valueEntities: field('[Entity]', ({ values }: { values: StoredValue[] }, _args, { model }) =>
        referAll(
          values.flatMap(({ string = '' }) =>
            parseUrn(string).ok && model.entity(entityTypeOf(string)) ? string : [],
          ),
        ),
      ),
      associatedUrn: ASSOCIATED_URN,
    },
    EntityTypeInfo: {
      type: field('EntityType', (info: Named, _args, { model }) => {
        const entity = model.entity(lastPart(info));
        return entity ? entityTypeSymbol(entity.name) : OTHER;
      }),
    },
    DataTypeInfo: {
      type: field('StdDataType', (info: Named) =>
        /^(string|number|urn|rich_text|date)$/.test(lastPart(info)) ? lastPart(info).toUpperCase() : OTHER,
      ),
    },
  },
};

function propertyValueOf({ string, double }: StoredValue): object {
  return string === undefined
    ? { __typename: 'NumberValue', numberValue: Number(double) }
    : { __typename: 'StringValue', stringValue: string };
}
