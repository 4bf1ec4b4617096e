import { expect, it } from '@jest/globals';
import { propertyDefinitions } from './property-definitions.js';
import { structuredProperties } from './structured-properties.js';

const COUNT = 500;
const urn = 'urn:li:structuredProperty:tier';
const values = Array.from({ length: COUNT }, (_, at) => ({ string: `v${at}` }));

/** A definition that counts how often its allowed values are read. */
function given() {
  const counter = { reads: 0 };
  const allowedValues = values.map((value) => ({
    get value() {
      counter.reads++;
      return value;
    },
  }));
  const valueType = 'urn:li:dataType:datahub.string';
  return { counter, definition: { qualifiedName: 'tier', valueType, cardinality: 'MULTIPLE', allowedValues } };
}

it('reads each allowed value a few times when a property is redefined', () => {
  const { counter, definition } = given();
  const write = { urn, value: definition, previous: definition };
  expect(propertyDefinitions.preCommit?.(write as never, {} as never)).toEqual([]);
  expect(counter.reads).toBeLessThan(5 * COUNT);
});

it('reads each allowed value a few times when all of them are assigned', () => {
  const { counter, definition } = given();
  const write = { urn: 'urn:li:tag:a', value: { properties: [{ propertyUrn: urn, values }] } };
  const read = (_urn: string, aspectName: string) => (aspectName === 'propertyDefinition' ? definition : undefined);
  expect(structuredProperties.preCommit?.(write as never, { read } as never)).toEqual([]);
  expect(counter.reads).toBeLessThan(5 * COUNT);
});
