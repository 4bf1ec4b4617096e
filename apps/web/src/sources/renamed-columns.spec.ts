import { expect, it } from '@jest/globals';
import { renamedColumns } from './renamed-columns.js';

/** Schemas, oldest first, such as `id:int name:text`. */
function renames(...schemas: string[]) {
  const values = schemas.map((schema) => ({
    fields: schema
      .split(' ')
      .map((column) => ({ fieldPath: column.split(':')[0], nativeDataType: column.split(':')[1] })),
  }));
  return Object.fromEntries(
    renamedColumns(values.map((value, at) => ({ value, previousValue: values[at - 1] })).reverse()),
  );
}

it('pairs a dropped column with one of its type that the same write put in its place', () => {
  expect(renames('id:int mail:text tel:text', 'new:int id:int email:text phone:text')).toEqual({
    mail: 'email',
    tel: 'phone',
  });
});

it('pairs nothing of another type, in another place, or from another write', () => {
  expect(renames('id:int mail:text', 'id:int email:json')).toEqual({});
  expect(renames('mail:text id:int', 'id:int email:text')).toEqual({});
  expect(renames('id:int mail:text', 'id:int', 'id:int email:text')).toEqual({});
});

it('follows a column through several names, and goes by the last time that a name was dropped', () => {
  expect(renames('a:text', 'b:text', 'c:text')).toEqual({ a: 'c', b: 'c' });
  expect(renames('id:int a:text', 'id:int b:text', 'id:int b:text a:text', 'id:int b:text')).toEqual({});
});

it('takes a new spelling of a path for no rename', () => {
  expect(renames('mail:text', '[version=2.0].[type=string].mail:text')).toEqual({});
});
