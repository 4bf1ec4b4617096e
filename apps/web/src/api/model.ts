import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { isJsonObject } from '#json';
import type { NamedType, RecordType, Type } from '#pdl';
import type { EntityDefinition, ModelDefinition, RelationshipField, ResolvedType, SearchField } from '#registry';
import { graphql } from './http.js';

export interface AspectSchema {
  readonly name: string;
  readonly record: RecordType;
  readonly timeseries: boolean;
}

/** The server's model, as far as pages need it. */
export class ModelSchema {
  private readonly types: ReadonlyMap<string, NamedType>;

  constructor(readonly definition: ModelDefinition) {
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
      return [{ name, record, timeseries: isJsonObject(annotation) && annotation.type === 'timeseries' }];
    });
  }

  resolve(type: Type): ResolvedType | undefined {
    if (type.kind !== 'reference') return type;
    const named = this.types.get(type.name);
    return named?.kind === 'typeref' ? this.resolve(named.target) : named;
  }
}

export function useModel(): UseQueryResult<ModelSchema> {
  return useQuery({
    queryKey: ['model'],
    queryFn: async () =>
      new ModelSchema(
        (await graphql<{ model: { definition: ModelDefinition } }>('{ model { definition } }')).model.definition,
      ),
    staleTime: 60_000,
  });
}

export interface AspectAnnotations {
  readonly name: string;
  readonly searchFields: readonly Pick<SearchField, 'path' | 'fieldName' | 'fieldType'>[];
  readonly relationships: readonly Pick<RelationshipField, 'path' | 'name' | 'entityTypes' | 'isLineage'>[];
}

const ANNOTATIONS = `{ model { aspects {
  name searchFields { path fieldName fieldType } relationships { path name entityTypes isLineage }
} } }`;

/** By aspect name. */
export function useAnnotations(): UseQueryResult<ReadonlyMap<string, AspectAnnotations>> {
  return useQuery({
    queryKey: ['model', 'annotations'],
    queryFn: async () => {
      const { model } = await graphql<{ model: { aspects: AspectAnnotations[] } }>(ANNOTATIONS);
      return new Map(model.aspects.map((aspect) => [aspect.name, aspect]));
    },
  });
}
