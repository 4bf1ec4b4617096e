// Prints each route that the protocols of `cadastre serve` declare, as "METHOD /path", without starting a server.
import { posix } from 'node:path';
import { RequestMethod } from '@nestjs/common';
import { withBroker } from '#broker';
import { coordinator } from '#coordinator';
import { protocolModule } from '#server/http';

const declared = (key, target) => [Reflect.getMetadata(key, target) ?? []].flat();
const { ports, protocols } = withBroker(coordinator);

for (const controller of protocols.flatMap((protocol) => protocolModule(protocol, 'serve', ports).controllers)) {
  for (const { value: handler } of Object.values(Object.getOwnPropertyDescriptors(controller.prototype))) {
    for (const method of handler ? declared('method', handler) : []) {
      for (const prefix of declared('path', controller)) {
        for (const path of declared('path', handler))
          console.log(RequestMethod[method], posix.join('/', prefix, path).replace(/\/$/, ''));
      }
    }
  }
}
