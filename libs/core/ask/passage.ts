import { ENTITY_NAME, ENTITY_TYPE, labelOf, URN, wordsOf, isUnspaced, type Fields } from '#core/indexing';
import { columnsIn } from './strength.js';

/** Parts of other things, what connectors name by a hash, and what every catalog starts with. A question must name the type. */
export const UNASKED_TYPES = [
  'assertion',
  'dataHubExecutionRequest',
  'dataHubIngestionSource',
  'dataPlatform',
  'dataProcessInstance',
  'dataType',
  'entityType',
  'ownershipType',
  'platformResource',
  'query',
  'schemaField',
];

const DESCRIPTIONS = ['editedDescription', 'description', 'definition'];
/** Small models read about 256 tokens, and their time grows faster than the text. */
const [MAX_DESCRIPTION_LENGTH, MAX_PASSAGE_LENGTH] = [400, 1000];

/** What a model is given of an entity: its name, its description and its columns, in words. It holds nothing of other entities. */
export function passageOf(fields: Fields): string {
  const first = (field: string): string => fields.get(field)?.[0] ?? '';
  const name = inWords(first(ENTITY_NAME));
  const key = first(ENTITY_TYPE) === 'dataset' ? inWords(labelOf(first(URN))) : '';
  const [description = ''] = DESCRIPTIONS.flatMap((field) => fields.get(field) ?? []);
  const parts = [
    key.includes(name) ? key : `${key} ${name}`.trim(),
    description.slice(0, MAX_DESCRIPTION_LENGTH),
    columnsIn(fields).slice(0, MAX_PASSAGE_LENGTH).map(inWords).join(', '),
  ];
  return parts.filter(Boolean).join(': ').slice(0, MAX_PASSAGE_LENGTH).toWellFormed();
}

function inWords(name: string): string {
  return wordsOf(name)
    .map(({ text, parts }) => (isUnspaced(text) ? text : parts.map((part) => part.text).join(' ')))
    .join(' ');
}
