import { runApp } from '#server/http';
import { LoneCoordinatorModule } from './coordinator.module.js';

await runApp('coordinator', [LoneCoordinatorModule]);
