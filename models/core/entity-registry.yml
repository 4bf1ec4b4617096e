id: core

entities:
  - name: dataset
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

  - name: container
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

  - name: chart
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

  - name: dataJob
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

  - name: dashboard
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

  - name: query
    category: core
    keyAspect: queryKey
    aspects:
      - queryProperties
      - querySubjects
      - queryUsageStatistics
      - status
      - dataPlatformInstance
      - subTypes

  - name: assertion
    category: core
    keyAspect: assertionKey
    aspects:
      - assertionInfo
      - dataPlatformInstance
      - assertionRunEvent
      - status
      - globalTags
      - ownership

  - name: tag
    category: core
    keyAspect: tagKey
    aspects:
      - tagProperties
      - ownership
      - deprecation
      - status

  - name: dataFlow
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

  - name: corpuser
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

  - name: schemaField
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

  - name: dataProcessInstance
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

  - name: glossaryTerm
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

  - name: structuredProperty
    category: core
    keyAspect: structuredPropertyKey
    aspects:
      - propertyDefinition
      - structuredPropertySettings
      - institutionalMemory
      - status

  - name: corpGroup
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

  - name: document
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

  - name: platformResource
    category: core
    keyAspect: platformResourceKey
    aspects:
      - dataPlatformInstance
      - platformResourceInfo
      - status

  - name: mlModel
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

  - name: mlFeature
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

  - name: dataProduct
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

  - name: notebook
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

  - name: dataHubIngestionSource
    category: internal
    keyAspect: dataHubIngestionSourceKey
    aspects:
      - dataHubIngestionSourceInfo
      - ownership

  - name: dataHubExecutionRequest
    category: internal
    keyAspect: dataHubExecutionRequestKey
    aspects:
      - dataHubExecutionRequestInput
      - dataHubExecutionRequestResult

  - name: domain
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

  - name: application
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

  - name: form
    category: core
    keyAspect: formKey
    aspects:
      - formInfo
      - ownership

  - name: dataContract
    category: core
    keyAspect: dataContractKey
    aspects:
      - dataContractProperties
      - dataContractStatus
      - status
      - structuredProperties

  - name: ownershipType
    category: core
    keyAspect: ownershipTypeKey
    aspects:
      - ownershipTypeInfo
      - status

  - name: dataPlatform
    category: core
    keyAspect: dataPlatformKey
    aspects:
      - dataPlatformInfo

  - name: dataPlatformInstance
    category: internal
    keyAspect: dataPlatformInstanceKey
    aspects:
      - dataPlatformInstanceProperties
      - ownership
      - globalTags
      - institutionalMemory
      - deprecation
      - status

  - name: versionSet
    category: core
    keyAspect: versionSetKey
    aspects:
      - versionSetProperties

  - name: dataType
    category: core
    keyAspect: dataTypeKey
    aspects:
      - dataTypeInfo
      - institutionalMemory
      - status

  - name: entityType
    category: core
    keyAspect: entityTypeKey
    aspects:
      - entityTypeInfo
      - institutionalMemory
      - status

  - name: mlModelDeployment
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
