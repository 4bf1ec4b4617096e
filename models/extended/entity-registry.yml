# What DataHub's client and connectors send beyond models/core.
id: extended

entities:
  - name: api
    doc: An operation that software offers, such as an endpoint or a tool.
    category: core
    keyAspect: apiKey
    aspects:
      - apiProperties
      - apiSignature
      - restApiProperties
      - subTypes
      - dataPlatformInstance
      - ownership
      - status
      - globalTags
      - glossaryTerms
      - semanticContent
      - institutionalMemory
      - domains
      - structuredProperties
      - versionProperties

  - name: incident
    doc: A problem with one or more assets.
    category: core
    keyAspect: incidentKey
    aspects:
      - incidentInfo
      - globalTags

  - name: post
    doc: An announcement, for everybody or about one entity.
    category: core
    keyAspect: postKey
    aspects:
      - postInfo
      - subTypes

  - name: mlModel
    aspects:
      - intendedUse
      - mlModelFactorPrompts
      - mlModelMetrics
      - mlModelEvaluationData
      - mlModelQuantitativeAnalyses
      - mlModelEthicalConsiderations
      - mlModelCaveatsAndRecommendations
      - sourceCode
      - cost
      - testResults

  - name: dataJob
    aspects: [versionInfo, testResults]
  - name: assertion
    aspects: [assertionNote]
  - name: dataFlow
    aspects: [versionInfo, testResults]
  - name: corpuser
    aspects: [slackUserInfo, testResults]
  - name: schemaField
    aspects: [aiContext, testResults]
  - name: form
    aspects: [dynamicFormAssignment]
  - { name: application, aspects: [testResults] }
  - { name: chart, aspects: [testResults] }
  - { name: container, aspects: [testResults] }
  - { name: corpGroup, aspects: [testResults] }
  - { name: dashboard, aspects: [testResults] }
  - { name: dataProcessInstance, aspects: [testResults] }
  - { name: dataProduct, aspects: [testResults] }
  - { name: dataset, aspects: [testResults] }
  - { name: domain, aspects: [testResults] }
  - { name: glossaryNode, aspects: [testResults] }
  - { name: glossaryTerm, aspects: [testResults] }
  - { name: mlFeature, aspects: [testResults] }
  - { name: mlFeatureTable, aspects: [testResults] }
  - { name: mlModelDeployment, aspects: [testResults] }
  - { name: mlModelGroup, aspects: [testResults] }
  - { name: mlPrimaryKey, aspects: [testResults] }
  - { name: notebook, aspects: [testResults] }
  - { name: tag, aspects: [testResults] }
