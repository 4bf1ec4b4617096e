import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { Reply, SheetReport } from '#core/api';
import { call } from './http.js';
import { searchRequest, type SearchParams } from './search.js';

export type OnConflict = 'refuse' | 'keep' | 'overwrite';

/** A file as it was when it was chosen. A browser cannot read it again once it has been saved anew. */
export interface ChosenFile {
  readonly name: string;
  readonly chosenAt: number;
  /** Gzipped, in Base64. */
  readonly packed: string;
}

export function exportSheet(search: SearchParams, columns: boolean): Promise<Reply<'GET /api/v1/sheet'>> {
  const { q, type, filter } = searchRequest(search);
  return call('GET /api/v1/sheet', { q, type, filter, columns });
}

/** The server decodes it, so that the app and the command read a file alike. */
export async function readChosenFile(file: File): Promise<ChosenFile> {
  const gzipped = await new Response(file.stream().pipeThrough(new CompressionStream('gzip'))).blob();
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(gzipped);
  });
  return { name: file.name, chosenAt: Date.now(), packed: url.slice(url.indexOf(',') + 1) };
}

/** Never cached: the user is about to act on it. */
export function useImportPreview(file: ChosenFile, conflicts: OnConflict): UseQueryResult<SheetReport> {
  return useQuery({
    queryKey: ['import preview', file.chosenAt, conflicts],
    queryFn: () => call('POST /api/v1/sheet', { dryRun: true, conflicts }, { body: { file: file.packed } }),
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
}

/** Does what the preview with that `plan` showed, or nothing. */
export function importSheet(file: ChosenFile, conflicts: OnConflict, previewed: string): Promise<SheetReport> {
  return call('POST /api/v1/sheet', { previewed, conflicts }, { body: { file: file.packed } });
}
