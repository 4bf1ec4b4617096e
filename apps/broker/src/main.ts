import { runApp } from '#server/http';
import { BrokerModule } from './broker.module.js';

await runApp('broker', [BrokerModule.standalone()]);
