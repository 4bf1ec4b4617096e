import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ModelError } from '#model/pdl';
import type { RegistryInfo } from '../model.js';
import { filesUnder, readSource } from './folder.js';
import { declaredId } from './registry-file.js';

/** The files of one version of one registry. */
export interface RegistrySource extends RegistryInfo {
  readonly directory: string;
  /** Absent for a folder that has only schemas, such as the Avro files of DataHub's client. */
  readonly registryFile?: string;
  readonly schemaFiles: string[];
}

const BUILT_IN = ['core', 'extended', 'druid', 'twins', 'openlineage'];
const REGISTRY_FILE = /^entity-registry\.ya?ml$/;
const SCHEMA_FILE = /\.(pdl|avsc)$/;
const VERSION = /^v?\d+(\.\d+)*(-[\w.-]+)?$/;
/** What DataHub's Gradle project calls a model that has no version yet. */
const UNVERSIONED = '0.0.0-dev';
/** Where a Gradle project keeps its registry file. Such a registry is named after the project. */
const PROJECT_SUBFOLDER = /[\\/](registry|src[\\/]main[\\/]resources)$/;

/** The built-in registries, then those of each folder by name and ascending version. A file that is met twice counts once. */
export function discoverRegistries(folders: readonly string[]): RegistrySource[] {
  const builtIn = builtInFolders();
  const seen = new Set<string>();
  const isNew = (file: string): boolean => seen.size < seen.add(realPathOf(file)).size;
  return [...builtIn, ...folders].flatMap((folder, at) =>
    registriesIn(folder, filesUnder(folder).filter(isModelFile).filter(isNew), at < builtIn.length),
  );
}

export function isModelFile(file: string): boolean {
  return SCHEMA_FILE.test(file) || REGISTRY_FILE.test(basename(file));
}

/** A file that has just been deleted is reported when it is read. */
function realPathOf(file: string): string {
  try {
    return join(realpathSync.native(dirname(file)), basename(file));
  } catch {
    return file;
  }
}

/**
 * The folder of each registry, by id: of its latest version among `inUse`, and else of its latest version.
 * It leaves out a folder that does not exist.
 */
export function findRegistries(
  folders: readonly string[],
  inUse: readonly RegistryInfo[] = [],
): Record<string, string> {
  const sources = discoverRegistries(folders.filter((folder) => existsSync(folder)));
  return rootsOf([...sources, ...sources.filter((source) => inUse.some((used) => isSameRegistry(used, source)))]);
}

export function isSameRegistry(a: RegistryInfo, b: RegistryInfo): boolean {
  return a.id === b.id && a.version === b.version;
}

export function rootsOf(sources: readonly RegistrySource[]): Record<string, string> {
  return Object.fromEntries(sources.map(({ id, directory }) => [id, resolve(directory)]));
}

function registriesIn(folder: string, files: readonly string[], builtIn: boolean): RegistrySource[] {
  const schemaFiles = files.filter((file) => SCHEMA_FILE.test(file));
  const registries = files
    .filter((file) => !SCHEMA_FILE.test(file))
    .map((file) => registryAt(file, builtIn))
    .sort(byNameAndVersion);
  if (registries.length === 0 && schemaFiles.length > 0) {
    return [{ id: basename(resolve(folder)), version: UNVERSIONED, builtIn, directory: folder, schemaFiles }];
  }
  // A second source root may be equally far from several registries. It goes to the one that has the most schemas.
  const claims = schemaFiles.map((file) => ({ file, nearest: nearestTo(file, registries) }));
  for (const { file, nearest } of claims.sort((a, b) => a.nearest.length - b.nearest.length)) {
    nearest.sort((a, b) => b.schemaFiles.length - a.schemaFiles.length)[0]?.schemaFiles.push(file);
  }
  return registries;
}

/** In DataHub's `<name>/<version>/` layout the folders give the name and version. Elsewhere `id` gives the name. */
function registryAt(registryFile: string, builtIn: boolean): RegistrySource {
  const directory = dirname(registryFile);
  const home = resolve(directory).replace(PROJECT_SUBFOLDER, '');
  const isVersioned = VERSION.test(basename(home));
  return {
    id: isVersioned ? basename(dirname(home)) : (idIn(registryFile) ?? basename(home)),
    version: isVersioned ? basename(home) : UNVERSIONED,
    builtIn,
    directory,
    registryFile,
    schemaFiles: [],
  };
}

/** A broken file is reported when it is loaded. Until then its folder must still be found, for the last good model's plugins. */
function idIn(registryFile: string): string | undefined {
  try {
    return declaredId(readSource(registryFile));
  } catch (error) {
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}

/** The registries that share the most folders with a file. One whose folder holds the file is nearer than one beside it. */
function nearestTo(file: string, registries: readonly RegistrySource[]): RegistrySource[] {
  const folders = resolve(file).split(sep);
  const closeness = registries.map(({ directory }) => {
    const own = resolve(directory).split(sep);
    const parted = own.findIndex((name, at) => name !== folders[at]);
    return parted < 0 ? own.length + 0.5 : parted;
  });
  const closest = Math.max(...closeness);
  return registries.filter((_registry, at) => closeness[at] === closest);
}

/** 0.0.10 follows 0.0.9, and 1.0.0 follows 1.0.0-rc1. */
function byNameAndVersion(a: RegistrySource, b: RegistrySource): number {
  if (a.id !== b.id) return a.id < b.id ? -1 : 1;
  const compare = (left: string, right: string): number => left.localeCompare(right, 'en', { numeric: true });
  const release = ({ version }: RegistrySource): string => version.replace(/^v|-.*/g, '');
  return (
    compare(release(a), release(b)) ||
    Number(b.version.includes('-')) - Number(a.version.includes('-')) ||
    compare(a.version, b.version)
  );
}

/** `models/` is beside package.json, whether this file runs as source or from dist/. */
function builtInFolders(): string[] {
  let root = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(root, 'package.json')) && root !== dirname(root)) root = dirname(root);
  return BUILT_IN.map((name) => join(root, 'models', name)).filter((folder) => existsSync(folder));
}
