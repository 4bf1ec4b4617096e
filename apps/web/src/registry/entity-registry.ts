import type { LucideIcon } from 'lucide-react';
import { createContext, use, type ComponentType, type ReactNode } from 'react';
import type { EntityData } from '../api/entities.js';
import type { Write } from '../editing/save.js';
import type { EntityView } from './entity-view.js';

export interface EntityProps {
  readonly entity: EntityView;
}

export interface CreateProps {
  readonly onCreated: (urn: string) => void;
}

export interface PreviewProps extends EntityProps {
  /** `node` is the small card of the lineage graph. */
  readonly variant: 'card' | 'node';
  /** The name, with what a search matched highlighted. */
  readonly title?: ReactNode;
  /** The part of the description that a search matched. */
  readonly excerpt?: ReactNode;
  /** Beside the name. */
  readonly badge?: ReactNode;
  readonly children?: ReactNode;
}

/** All that pages know of an entity type. */
export interface EntityEntry {
  readonly label: string;
  readonly plural: string;
  readonly icon: LucideIcon;
  /** From GraphQL data to what the profile and the preview show. */
  readonly map: (data: EntityData) => EntityView;
  /** The full page. */
  readonly Profile: ComponentType<EntityProps>;
  /** The card in search, browse and lineage. */
  readonly Preview: ComponentType<PreviewProps>;
  /** What `map` needs for a preview. Without it, every aspect is loaded. */
  readonly previewAspects?: readonly string[];
  /** For a type whose description is not written by a patch. */
  readonly writeDescription?: (entity: EntityView, text: string) => Write;
  /** Whether people create, rename, move and retire it, in forms made from the model. By default, only a custom type. */
  readonly curated?: boolean;
  /** In place of the form that is made from the model. */
  readonly CreateForm?: ComponentType<CreateProps>;
  /** Whether people delete it, where a soft delete would not do. */
  readonly deletable?: boolean;
}

/** Keeps pages apart from the stored model: they ask here how to show an entity, and never read an aspect by name. */
export class EntityRegistry {
  private readonly entries = new Map<string, EntityEntry>();

  constructor(private readonly fromSchema: (entityType: string) => EntityEntry) {}

  /** Whatever the entry leaves out comes from the schema. */
  register(entityType: string, entry: Partial<EntityEntry>): this {
    this.entries.set(entityType, { ...this.fromSchema(entityType), ...entry });
    return this;
  }

  get(entityType: string): EntityEntry {
    const entry = this.entries.get(entityType) ?? this.fromSchema(entityType);
    this.entries.set(entityType, entry);
    return entry;
  }
}

export const RegistryContext = createContext<EntityRegistry | undefined>(undefined);

export function useRegistry(): EntityRegistry {
  const registry = use(RegistryContext);
  if (!registry) throw new Error('there is no RegistryContext above this component');
  return registry;
}
