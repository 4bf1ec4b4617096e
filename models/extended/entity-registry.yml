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

  - name: dataJob
    aspects: [versionInfo]
  - name: assertion
    aspects: [assertionNote]
  - name: dataFlow
    aspects: [versionInfo]
  - name: corpuser
    aspects: [slackUserInfo]
  - name: schemaField
    aspects: [aiContext]
