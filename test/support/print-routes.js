// Prints each route that the controllers of `cadastre serve` declare, as "METHOD /path", without starting a server.
import { posix } from 'node:path';
import { RequestMethod } from '@nestjs/common';
import { BrokerModule } from '#broker';
import { CoordinatorModule } from '#coordinator';
import { AuthModule } from '#server/http';

const declared = (key, target) => [Reflect.getMetadata(key, target) ?? []].flat();
const partsOf = (key, module) => [...declared(key, module.module ?? module), ...(module[key] ?? [])];

const modules = new Set([AuthModule, CoordinatorModule, BrokerModule.embedded()]);
for (const module of modules) for (const imported of partsOf('imports', module)) modules.add(imported);

for (const controller of new Set([...modules].flatMap((module) => partsOf('controllers', module)))) {
  for (const { value: handler } of Object.values(Object.getOwnPropertyDescriptors(controller.prototype))) {
    for (const method of handler ? declared('method', handler) : []) {
      for (const prefix of declared('path', controller)) {
        for (const path of declared('path', handler))
          console.log(RequestMethod[method], posix.join('/', prefix, path).replace(/\/$/, ''));
      }
    }
  }
}
