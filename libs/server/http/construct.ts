import type { Abstract, Provider, Type } from '@nestjs/common';

/** The provider of a class that knows nothing of Nest, given the tokens of its constructor's arguments. */
export function construct<Arguments extends unknown[]>(
  type: new (...args: Arguments) => object,
  ...inject: { [At in keyof Arguments]: Abstract<Arguments[At]> | Type<Arguments[At]> }
): Provider {
  return { provide: type, inject, useFactory: (...args: Arguments) => new type(...args) };
}
