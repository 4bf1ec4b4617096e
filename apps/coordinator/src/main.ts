import { runApp } from '#server/http';
import { coordinator } from './app.js';

await runApp('coordinator', coordinator);
