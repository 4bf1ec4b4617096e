import { Controller, Get } from '@nestjs/common';
import type { JsonObject } from '#base/json';
import { LiveModel, ModelStatus } from '#core/catalog';
import { Open } from '#server/http';
import { VERSION } from '#server/settings';
import { modelReport } from './model-report.js';

/** The release of DataHub whose protocols Cadastre speaks. Clients choose their behaviour by it. */
const DATAHUB_VERSION = 'v1.6.0';

@Controller('config')
export class ConfigController {
  constructor(
    private readonly liveModel: LiveModel,
    private readonly status: ModelStatus,
  ) {}

  @Get()
  @Open()
  config(): JsonObject {
    const { model } = this.liveModel.current;
    // Clients cache the GraphQL schema under the commit, so it must change whenever the schema can.
    const commit = `${VERSION}-${model.fingerprint.slice(0, 12)}`;
    return {
      noCode: 'true',
      retention: 'true',
      statefulIngestionCapable: true,
      patchCapable: true,
      supportsImpactAnalysis: true,
      datasetUrnNameCasing: false,
      timeZone: 'UTC',
      versions: { 'acryldata/datahub': { version: DATAHUB_VERSION, commit }, cadastre: { version: VERSION } },
      datahub: { serverType: 'prod', serverEnv: 'core' },
      telemetry: { enabledCli: false, enabledIngestion: false },
      ...modelReport(model.definition, this.status),
    };
  }
}
