import { describeFilterRoutes } from '../suites/filter-routes.js';

describeFilterRoutes([]);
