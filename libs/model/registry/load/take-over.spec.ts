import { describe, expect, it } from '@jest/globals';
import { compileModel } from '../index.js';
import { aspectOf, builtInModel, loadOverBuiltIn, type Files } from '../model.fixture.js';

/** A tree with keys of its own for only as many entity types as DataHub had at first. */
function tree(files: Files): Files {
  const keys = [...builtInModel.entities.values()].slice(0, 14).map(({ keyAspect: { name, record } }) => {
    const fields = record.fields.map((field) => `${field.name}: string`).join('\n');
    return `@Aspect = {"name": "${name}"} record ${record.name.split('.').at(-1)} {\n${fields}\n}`;
  });
  return {
    'entity-registry.yml': 'entities:\n  - name: dataset\n    keyAspect: datasetKey\n',
    'keys.pdl': ['namespace com.linkedin.metadata.key', ...keys].join('\n'),
    ...files,
  };
}

const modelOf = (files: Files) => compileModel(loadOverBuiltIn(tree(files)).definition);
const PLAIN_NOTE = { 'note.pdl': 'namespace com.linkedin.assertion\nrecord AssertionNote { words: string }' };
const BROKEN_EVENT = { 'event.pdl': 'namespace t\nrecord Event { header: com.elsewhere.Header }' };

describe("another version of DataHub's model", () => {
  it('takes over although it has few of the built-in entity types', () => {
    const model = modelOf({
      'status.pdl': 'namespace com.linkedin.common\n@Aspect = {"name": "status"} record Status { gone: boolean }',
    });
    expect(aspectOf(model, 'status').record.fields.map(({ name }) => name)).toEqual(['gone']);
  });

  it('keeps a built-in aspect whose record is no aspect there, in the shape that it has there', () => {
    const note = modelOf(PLAIN_NOTE).entity('assertion')?.aspects.get('assertionNote');
    expect(note?.record.fields.map(({ name }) => name)).toEqual(['words']);
  });

  it('drops a built-in aspect whose record has another aspect name there', () => {
    const model = modelOf({
      'entity-registry.yml': 'entities:\n  - name: mlModel\n    aspects: [price]\n',
      'cost.pdl': 'namespace com.linkedin.common\n@Aspect = {"name": "price"} record Cost { euros: int }',
    });
    expect(['cost', 'price'].map((name) => model.entity('mlModel')?.aspects.has(name))).toEqual([false, true]);
  });

  it('may name a type of another project in a record that no aspect uses', () => {
    expect(modelOf(BROKEN_EVENT).entities.size).toBe(builtInModel.entities.size);
    const user = { 'user.pdl': 'namespace t\n@Aspect = {"name": "user"} record User { event: Event }' };
    expect(() => modelOf({ ...BROKEN_EVENT, ...user })).toThrow('unknown type "Header"');
  });

  it('is the only kind of registry that gets away with these', () => {
    expect(() => loadOverBuiltIn(PLAIN_NOTE)).toThrow('no record has the @Aspect name "assertionNote"');
    expect(() => loadOverBuiltIn(BROKEN_EVENT)).toThrow('unknown type "Header"');
  });
});
