id: core

entities:
  - name: dataset
    doc: A table, view, topic, file set or anything else that holds data.
    category: core
    keyAspect: datasetKey
    aspects:
      - viewProperties
      - subTypes
      - datasetProfile
      - datasetUsageStatistics
      - operation
      - domains
      - applications
      - schemaMetadata
      - status
      - container
      - deprecation
      - siblings
      - embed
      - datasetProperties
      - editableDatasetProperties
      - upstreamLineage
      - institutionalMemory
      - ownership
      - editableSchemaMetadata
      - globalTags
      - glossaryTerms
      - browsePaths
      - dataPlatformInstance
      - browsePathsV2
      - structuredProperties
      - forms
      - partitionsSummary
      - versionProperties
      - logicalParent
      - documentation

  - name: schemaField
    doc: One column of a dataset, where it needs metadata of its own.
    category: core
    keyAspect: schemaFieldKey
    aspects:
      - structuredProperties
      - forms
      - status
      - documentation
      - deprecation
      - subTypes
      - logicalParent
      - globalTags
      - glossaryTerms
      - ownership
      - domains

  - name: container
    doc: A database, schema, folder or project that holds other assets.
    category: core
    keyAspect: containerKey
    aspects:
      - containerProperties
      - editableContainerProperties
      - dataPlatformInstance
      - subTypes
      - ownership
      - deprecation
      - container
      - globalTags
      - glossaryTerms
      - institutionalMemory
      - browsePaths
      - status
      - domains
      - applications
      - browsePathsV2
      - structuredProperties
      - forms
      - documentation

  - name: query
    doc: A SQL statement, with the tables and columns that it touches.
    category: core
    keyAspect: queryKey
    aspects:
      - queryProperties
      - querySubjects
      - queryUsageStatistics
      - status
      - dataPlatformInstance
      - subTypes

  - name: chart
    doc: A single visualisation.
    category: core
    keyAspect: chartKey
    aspects:
      - chartInfo
      - editableChartProperties
      - chartQuery
      - inputFields
      - chartUsageStatistics
      - embed
      - browsePaths
      - domains
      - applications
      - container
      - deprecation
      - ownership
      - status
      - institutionalMemory
      - dataPlatformInstance
      - globalTags
      - glossaryTerms
      - browsePathsV2
      - subTypes
      - structuredProperties
      - forms
      - documentation

  - name: dashboard
    doc: A page of charts.
    category: core
    keyAspect: dashboardKey
    aspects:
      - domains
      - applications
      - container
      - deprecation
      - dashboardUsageStatistics
      - inputFields
      - subTypes
      - embed
      - dashboardInfo
      - editableDashboardProperties
      - ownership
      - status
      - globalTags
      - browsePaths
      - glossaryTerms
      - institutionalMemory
      - dataPlatformInstance
      - browsePathsV2
      - structuredProperties
      - forms
      - documentation

  - name: notebook
    doc: A document of queries, charts and text.
    category: core
    keyAspect: notebookKey
    aspects:
      - editableNotebookProperties
      - ownership
      - status
      - globalTags
      - glossaryTerms
      - browsePaths
      - institutionalMemory
      - domains
      - applications
      - subTypes
      - dataPlatformInstance
      - browsePathsV2
      - documentation

  - name: dataFlow
    doc: A pipeline, made of jobs.
    category: core
    keyAspect: dataFlowKey
    aspects:
      - domains
      - applications
      - deprecation
      - dataFlowInfo
      - editableDataFlowProperties
      - ownership
      - status
      - globalTags
      - browsePaths
      - glossaryTerms
      - institutionalMemory
      - dataPlatformInstance
      - container
      - browsePathsV2
      - structuredProperties
      - forms
      - subTypes
      - documentation

  - name: dataJob
    doc: One step of a pipeline.
    category: core
    keyAspect: dataJobKey
    aspects:
      - datahubIngestionCheckpoint
      - domains
      - applications
      - deprecation
      - dataJobInfo
      - dataJobInputOutput
      - editableDataJobProperties
      - ownership
      - status
      - globalTags
      - browsePaths
      - glossaryTerms
      - institutionalMemory
      - dataPlatformInstance
      - container
      - browsePathsV2
      - structuredProperties
      - forms
      - subTypes
      - dataTransformLogic
      - documentation

  - name: dataProcessInstance
    doc: One execution of a pipeline, a job or a training.
    category: core
    keyAspect: dataProcessInstanceKey
    aspects:
      - dataProcessInstanceInput
      - dataProcessInstanceOutput
      - dataProcessInstanceProperties
      - dataProcessInstanceRelationships
      - dataProcessInstanceRunEvent
      - status
      - dataPlatformInstance
      - subTypes
      - container
      - mlTrainingRunProperties

  - name: mlModel
    doc: One trained model.
    category: core
    keyAspect: mlModelKey
    aspects:
      - glossaryTerms
      - editableMlModelProperties
      - domains
      - applications
      - ownership
      - mlModelProperties
      - mlModelTrainingData
      - institutionalMemory
      - status
      - deprecation
      - browsePaths
      - globalTags
      - dataPlatformInstance
      - browsePathsV2
      - structuredProperties
      - forms
      - versionProperties
      - subTypes
      - container
      - documentation

  - name: mlModelGroup
    doc: A family of models, such as all versions of one.
    category: core
    keyAspect: mlModelGroupKey
    aspects:
      - glossaryTerms
      - editableMlModelGroupProperties
      - domains
      - applications
      - mlModelGroupProperties
      - ownership
      - status
      - deprecation
      - browsePaths
      - globalTags
      - dataPlatformInstance
      - browsePathsV2
      - structuredProperties
      - forms
      - subTypes
      - container
      - institutionalMemory
      - documentation

  - name: mlModelDeployment
    doc: A place where a model is served.
    category: core
    keyAspect: mlModelDeploymentKey
    aspects:
      - mlModelDeploymentProperties
      - ownership
      - status
      - deprecation
      - globalTags
      - dataPlatformInstance
      - container

  - name: mlFeature
    doc: One input of a model.
    category: core
    keyAspect: mlFeatureKey
    aspects:
      - glossaryTerms
      - editableMlFeatureProperties
      - domains
      - applications
      - mlFeatureProperties
      - ownership
      - institutionalMemory
      - status
      - deprecation
      - browsePaths
      - globalTags
      - dataPlatformInstance
      - browsePathsV2
      - structuredProperties
      - forms
      - subTypes
      - documentation

  - name: mlFeatureTable
    doc: Features that are stored and served together.
    category: core
    keyAspect: mlFeatureTableKey
    aspects:
      - glossaryTerms
      - editableMlFeatureTableProperties
      - domains
      - applications
      - mlFeatureTableProperties
      - ownership
      - institutionalMemory
      - status
      - deprecation
      - browsePaths
      - globalTags
      - dataPlatformInstance
      - browsePathsV2
      - structuredProperties
      - forms
      - subTypes
      - documentation

  - name: mlPrimaryKey
    doc: The key by which a feature table is looked up.
    category: core
    keyAspect: mlPrimaryKeyKey
    aspects:
      - glossaryTerms
      - editableMlPrimaryKeyProperties
      - domains
      - applications
      - mlPrimaryKeyProperties
      - ownership
      - institutionalMemory
      - status
      - deprecation
      - globalTags
      - dataPlatformInstance
      - structuredProperties
      - forms
      - subTypes

  - name: versionSet
    doc: The versions of one asset, with a pointer to the latest.
    category: core
    keyAspect: versionSetKey
    aspects:
      - versionSetProperties

  - name: assertion
    doc: A check on data, with its results.
    category: core
    keyAspect: assertionKey
    aspects:
      - assertionInfo
      - dataPlatformInstance
      - assertionRunEvent
      - status
      - globalTags
      - ownership

  - name: dataContract
    doc: The assertions that a producer promises to keep for an asset.
    category: core
    keyAspect: dataContractKey
    aspects:
      - dataContractProperties
      - dataContractStatus
      - status
      - structuredProperties

  - name: tag
    doc: A free-form label.
    category: core
    keyAspect: tagKey
    aspects:
      - tagProperties
      - ownership
      - deprecation
      - status

  - name: glossaryTerm
    doc: A word of the business, with its agreed meaning.
    category: core
    keyAspect: glossaryTermKey
    aspects:
      - glossaryTermInfo
      - glossaryRelatedTerms
      - institutionalMemory
      - schemaMetadata
      - ownership
      - deprecation
      - domains
      - applications
      - status
      - browsePaths
      - structuredProperties
      - forms
      - subTypes
      - displayProperties
      - globalTags
      - versionProperties

  - name: glossaryNode
    doc: A folder of the glossary.
    category: core
    keyAspect: glossaryNodeKey
    aspects:
      - glossaryNodeInfo
      - institutionalMemory
      - ownership
      - status
      - structuredProperties
      - forms
      - subTypes
      - displayProperties
      - domains
      - applications
      - globalTags

  - name: domain
    doc: An area of the organisation that assets belong to.
    category: core
    keyAspect: domainKey
    aspects:
      - domainProperties
      - institutionalMemory
      - ownership
      - deprecation
      - structuredProperties
      - forms
      - displayProperties

  - name: dataProduct
    doc: Assets that are offered and owned as one.
    category: core
    keyAspect: dataProductKey
    aspects:
      - ownership
      - glossaryTerms
      - globalTags
      - domains
      - applications
      - dataProductProperties
      - institutionalMemory
      - deprecation
      - status
      - structuredProperties
      - forms
      - subTypes

  - name: application
    doc: A piece of software that uses or makes assets.
    category: core
    keyAspect: applicationKey
    aspects:
      - applicationProperties
      - ownership
      - glossaryTerms
      - globalTags
      - domains
      - institutionalMemory
      - status
      - structuredProperties
      - forms
      - subTypes

  - name: document
    doc: A page of text, written here or brought in from elsewhere.
    category: core
    keyAspect: documentKey
    aspects:
      - documentInfo
      - documentSettings
      - status
      - ownership
      - domains
      - structuredProperties
      - subTypes
      - dataPlatformInstance
      - browsePathsV2
      - globalTags
      - glossaryTerms
      - semanticContent
      - institutionalMemory
      - documentation

  - name: structuredProperty
    doc: A typed attribute that can be assigned to entities.
    category: core
    keyAspect: structuredPropertyKey
    aspects:
      - propertyDefinition
      - structuredPropertySettings
      - institutionalMemory
      - status

  - name: form
    doc: Questions that the owners of assets are asked to answer.
    category: core
    keyAspect: formKey
    aspects:
      - formInfo
      - ownership

  - name: corpuser
    doc: A person or a service account.
    category: core
    keyAspect: corpUserKey
    aspects:
      - corpUserInfo
      - corpUserEditableInfo
      - corpUserStatus
      - groupMembership
      - globalTags
      - status
      - nativeGroupMembership
      - origin
      - structuredProperties
      - forms
      - subTypes

  - name: corpGroup
    doc: A team.
    category: core
    keyAspect: corpGroupKey
    aspects:
      - corpGroupInfo
      - corpGroupEditableInfo
      - globalTags
      - ownership
      - status
      - origin
      - structuredProperties
      - forms
      - subTypes

  - name: ownershipType
    doc: A role in which somebody can own an asset.
    category: core
    keyAspect: ownershipTypeKey
    aspects:
      - ownershipTypeInfo
      - status

  - name: dataPlatform
    doc: A technology, such as Postgres or Kafka.
    category: core
    keyAspect: dataPlatformKey
    aspects:
      - dataPlatformInfo

  - name: dataPlatformInstance
    doc: One installation of a platform.
    category: internal
    keyAspect: dataPlatformInstanceKey
    aspects:
      - dataPlatformInstanceProperties
      - ownership
      - globalTags
      - institutionalMemory
      - deprecation
      - status

  - name: platformResource
    doc: An object of another system that a connector needs to remember.
    category: core
    keyAspect: platformResourceKey
    aspects:
      - dataPlatformInstance
      - platformResourceInfo
      - status

  - name: dataType
    doc: A type that the values of a structured property can have.
    category: core
    keyAspect: dataTypeKey
    aspects:
      - dataTypeInfo
      - institutionalMemory
      - status

  - name: entityType
    doc: An entity type of the model, so that structured properties can refer to it.
    category: core
    keyAspect: entityTypeKey
    aspects:
      - entityTypeInfo
      - institutionalMemory
      - status

  - name: dataHubIngestionSource
    doc: A recipe that DataHub's client has run.
    category: internal
    keyAspect: dataHubIngestionSourceKey
    aspects:
      - dataHubIngestionSourceInfo
      - ownership

  - name: dataHubExecutionRequest
    doc: One run of a recipe, with its report.
    category: internal
    keyAspect: dataHubExecutionRequestKey
    aspects:
      - dataHubExecutionRequestInput
      - dataHubExecutionRequestResult

plugins:
  aspectPayloadValidators:
    - className: urnAnnotations
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: '*' }
    - className: fieldPaths
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: schemaMetadata }
        - { entityName: '*', aspectName: editableSchemaMetadata }
    - className: hierarchies
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: container, aspectName: container }
        - { entityName: document, aspectName: documentInfo }
        - { entityName: domain, aspectName: domainProperties }
        - { entityName: glossaryNode, aspectName: glossaryNodeInfo }
    - className: propertyDefinitions
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: propertyDefinition }
    - className: structuredProperties
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: structuredProperties }
    - className: domains
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: domains }
    - className: versionSets
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: versionProperties }
        - { entityName: '*', aspectName: versionSetProperties }

  mutationHooks:
    - className: ownerTypes
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: ownership }
    - className: domains
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: domains }
    - className: versionSets
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: versionProperties }

  mcpSideEffects:
    - className: defaultAspects
      enabled: true
      supportedOperations: [CREATE]
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: '*' }
    - className: versionSets
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: '*', aspectName: versionProperties }
        - { entityName: '*', aspectName: versionSetProperties }
