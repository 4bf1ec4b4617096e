import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { isJsonObject } from '#base/json';
import type { NamedType, RecordType, Type } from '#model/pdl';
import type { EntityDefinition, ModelDefinition, RelationshipField, ResolvedType, SearchField } from '#model/registry';
import { graphql } from './http.js';

interface AspectAnnotations {
  readonly name: string;
  readonly searchFields: readonly Pick<SearchField, 'path' | 'fieldName' | 'fieldType'>[];
  readonly relationships: readonly Pick<
    RelationshipField,
    'path' | 'name' | 'entityTypes' | 'isLineage' | 'isUpstream'
  >[];
}

/** A kind of relationship that the model allows between an entity type and `other`. */
export interface Connection {
  readonly name: string;
  readonly other: string;
  readonly isLineage: boolean;
}

export interface AspectSchema extends AspectAnnotations {
  readonly record: RecordType;
  readonly timeseries: boolean;
}

/** The other end of a relationship that names no entity types. */
export const ANY_TYPE = '*';

/** The server's model, as far as pages need it. */
export class ModelSchema {
  private readonly types: ReadonlyMap<string, NamedType>;
  private readonly annotations: ReadonlyMap<string, AspectAnnotations>;

  constructor(
    readonly definition: ModelDefinition,
    annotations: readonly AspectAnnotations[] = [],
  ) {
    this.annotations = new Map(annotations.map((aspect) => [aspect.name, aspect]));
    this.types = new Map(definition.types.map((type) => [type.name, type]));
  }

  entity(name: string): EntityDefinition | undefined {
    return this.definition.entities.find((entity) => entity.name === name);
  }

  /** The key aspect comes first. */
  aspectsOf(entityType: string): AspectSchema[] {
    const entity = this.entity(entityType);
    return [...new Set(entity ? [entity.keyAspect, ...entity.aspects] : [])].flatMap((name) => {
      const record = this.types.get(this.definition.aspects[name] ?? '');
      if (record?.kind !== 'record') return [];
      const annotation = record.properties?.Aspect;
      const timeseries = isJsonObject(annotation) && annotation.type === 'timeseries';
      return [{ name, record, timeseries, searchFields: [], relationships: [], ...this.annotations.get(name) }];
    });
  }

  outgoing(entityType: string): Connection[] {
    return this.aspectsOf(entityType)
      .flatMap(({ relationships }) => relationships)
      .flatMap(({ name, isLineage, entityTypes }) =>
        (entityTypes.length > 0 ? entityTypes : [ANY_TYPE]).map((other) => ({ name, isLineage, other })),
      );
  }

  incoming(entityType: string): Connection[] {
    return this.definition.entities.flatMap(({ name: source }) =>
      this.outgoing(source)
        .filter(({ other }) => other === entityType || other === ANY_TYPE)
        .map((connection) => ({ ...connection, other: source })),
    );
  }

  hasLineage(entityType: string): boolean {
    return [...this.outgoing(entityType), ...this.incoming(entityType)].some(({ isLineage }) => isLineage);
  }

  resolve(type: Type): ResolvedType | undefined {
    if (type.kind !== 'reference') return type;
    const named = this.types.get(type.name);
    return named?.kind === 'typeref' ? this.resolve(named.target) : named;
  }
}

const MODEL = `{ model { definition aspects {
  name searchFields { path fieldName fieldType } relationships { path name entityTypes isLineage isUpstream }
} } }`;

export function useModel(): UseQueryResult<ModelSchema> {
  return useQuery({
    queryKey: ['model'],
    queryFn: async () => {
      const { model } = await graphql<{ model: { definition: ModelDefinition; aspects: AspectAnnotations[] } }>(MODEL);
      return new ModelSchema(model.definition, model.aspects);
    },
    staleTime: 60_000,
  });
}
