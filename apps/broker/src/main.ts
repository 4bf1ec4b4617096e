import { runApp } from '#server/http';
import { loneBroker } from './app.js';

await runApp('broker', loneBroker);
