import { runApp } from '#http';
import { LoneCoordinatorModule } from './coordinator.module.js';

await runApp('coordinator', [LoneCoordinatorModule]);
