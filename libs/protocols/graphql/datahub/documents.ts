import type { CriterionInput } from '#core/catalog';
import { narrowed, type Unset } from '../inputs.js';
import type { EntityRef, Reads } from '../reads.js';
import type { SearchInput } from '../search-fields.js';
import { field, stored, type Layer } from './layer.js';
import { resolvedStamp } from './records.js';
import { listOf, PAGE } from './searches.js';

type DocumentsInput = SearchInput &
  Unset<{
    parentDocuments: string[];
    rootOnly: boolean;
    domains: string[];
    relatedAssets: string[];
    sourceType: string;
  }>;

const FILTERS = `
  start: Int, count: Int, parentDocuments: [String!], rootOnly: Boolean, domains: [String!], sourceType: DocumentSourceType
  "Subtypes, such as FAQ."
  types: [String!]
`;

const RELATED = field(
  'RelatedDocumentsResult',
  ({ urn }: EntityRef, { input }: { input: DocumentsInput }, reads) =>
    findDocuments({ ...input, relatedAssets: [urn] }, reads),
  'input: RelatedDocumentsInput!',
);

export const documents: Layer = {
  types: `
    input SearchDocumentsInput { query: String, relatedAssets: [String!], viewUrn: String ${FILTERS} }
    input RelatedDocumentsInput { ${FILTERS} }
    type SearchDocumentsResult { ${PAGE}, documents: [Document] }
    type RelatedDocumentsResult { ${PAGE}, documents: [Document] }
  `,
  entityFields: () => ({ relatedDocuments: RELATED }),
  fields: {
    Query: {
      searchDocuments: field(
        'SearchDocumentsResult',
        (_root, { input }: { input: DocumentsInput }, reads) => findDocuments(input, reads),
        'input: SearchDocumentsInput!',
      ),
    },
    DocumentInfo: {
      created: stored('ResolvedAuditStamp', 'created', resolvedStamp),
      lastModified: stored('ResolvedAuditStamp', 'lastModified', resolvedStamp),
    },
  },
};

/** Those that are published, and the caller's own drafts. One that is kept out of the global context is found only by its assets. */
function findDocuments(input: DocumentsInput, reads: Reads): Promise<object> {
  const { types: typeNames, parentDocuments: parentDocument, domains, relatedAssets, sourceType } = input;
  const filters: CriterionInput[] = [];
  if (input.rootOnly) filters.push({ field: 'parentDocument', condition: 'IS_NULL' });
  if (!relatedAssets?.length) filters.push({ field: 'showInGlobalContext', value: 'false', negated: true });
  const orFilters = [
    { and: [{ field: 'state', value: 'PUBLISHED' }] },
    { and: [{ field: 'owners', value: reads.principal.actor }] },
  ];
  const wanted = narrowed(
    { ...input, filters, orFilters },
    { typeNames, parentDocument, domains, relatedAssets, sourceType },
  );
  return listOf('document', 'documents', wanted, reads);
}
