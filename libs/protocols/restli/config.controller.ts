import { Controller, Get } from '@nestjs/common';
import { LiveModel } from '#core/catalog';
import { Open } from '#server/http';
import { VERSION } from '#server/settings';
import { ModelFolders } from '../../../apps/coordinator/src/models/model-folders.js';

/** The release of DataHub whose protocols Cadastre speaks. Clients choose their behaviour by it. */
const DATAHUB_VERSION = 'v1.6.0';

@Controller('config')
export class ConfigController {
  constructor(
    private readonly liveModel: LiveModel,
    private readonly folders: ModelFolders,
  ) {}

  @Get()
  @Open()
  config(): object {
    // Clients cache the GraphQL schema under the commit, so it must change whenever the schema can.
    const commit = `${VERSION}-${this.liveModel.current.model.fingerprint.slice(0, 12)}`;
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
      ...this.folders.report(),
    };
  }
}
