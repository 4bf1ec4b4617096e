import { located, ModelError, parseAvro, parsePdl, type Declaration, type Location } from '#model/pdl';
import { aspectHeader } from '../annotations/aspect-header.js';
import { stringOption, stringsOption } from '../annotations/options.js';
import type { RegistrySource } from './discover.js';
import { readSource } from './folder.js';
import { parseRegistryFile, type EntityEntry, type RegistryFile } from './registry-file.js';

export interface LocatedEntity extends EntityEntry {
  /** Where the entry, or a value in it, is. */
  locate(...path: PropertyKey[]): Location;
}

/** One version of one registry, parsed. A model is layers laid over each other. */
export interface Layer {
  readonly source: RegistrySource;
  readonly file?: RegistryFile;
  readonly entities: readonly LocatedEntity[];
  readonly declarations: ReadonlyMap<string, Declaration>;
}

/** Throws a `ModelError` with the first syntax error of each broken file. */
export function readLayer(source: RegistrySource): Layer {
  const faults: string[] = [];
  const attempt = <T>(read: () => T): T | undefined => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      faults.push(...error.messages);
      return undefined;
    }
  };
  const { registryFile, schemaFiles } = source;
  const file = registryFile === undefined ? undefined : attempt(() => parseRegistryFile(readSource(registryFile)));
  const parsed = schemaFiles.flatMap(
    (path) => attempt(() => (isAvro(path) ? parseAvro : parsePdl)(readSource(path))) ?? [],
  );
  const declarations = byName(parsed, faults);
  if (faults.length > 0) throw new ModelError(faults);
  return { source, file, declarations, entities: entitiesOf(file, declarations) };
}

export function isAvro(file: string): boolean {
  return file.endsWith('.avsc');
}

/** Avro files repeat every type that they use. Of the copies, PDL wins, and then the one that names its entity. */
function byName(declarations: readonly Declaration[], faults: string[]): Map<string, Declaration> {
  const rank = ({ type, location }: Declaration): number =>
    !isAvro(location.file) ? 2 : aspectHeader(type).keyForEntity ? 1 : 0;
  const kept = new Map<string, Declaration>();
  for (const declaration of declarations) {
    const { name } = declaration.type;
    const earlier = kept.get(name);
    if (!earlier || rank(declaration) > rank(earlier)) kept.set(name, declaration);
    else if (!isAvro(declaration.location.file)) {
      faults.push(
        located(
          declaration.location,
          `${name} is already declared at ${earlier.location.file}:${earlier.location.line}`,
        ),
      );
    }
  }
  return kept;
}

/** DataHub's client has no registry file: there, each key aspect describes its entity. A repeated name replaces the earlier entry. */
function entitiesOf(file: RegistryFile | undefined, declarations: ReadonlyMap<string, Declaration>): LocatedEntity[] {
  const described = [...declarations.values()].flatMap(({ type, location }): LocatedEntity[] => {
    const header = aspectHeader(type);
    const name = stringOption(header.keyForEntity);
    if (name === undefined) return [];
    const category = header.entityCategory === '_unset_' ? undefined : stringOption(header.entityCategory);
    return [
      {
        name,
        category,
        doc: stringOption(header.entityDoc),
        keyAspect: stringOption(header.name),
        aspects: stringsOption(header.entityAspects),
        locate: () => location,
      },
    ];
  });
  const listed = (file?.entities ?? []).flatMap((entity, at) =>
    file ? { ...entity, locate: (...path: PropertyKey[]) => file.locate('entities', at, ...path) } : [],
  );
  return [...new Map([...described, ...listed].map((entity) => [entity.name.toLowerCase(), entity])).values()];
}
