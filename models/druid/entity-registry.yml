id: druid

entities:
  - name: druidTable
    doc: An entry of Druid's table catalog.
    category: core
    keyAspect: druidTableKey
    aspects:
      - druidTableSpec
      - status
      - ownership
      - globalTags
      - glossaryTerms
      - domains
      - deprecation
      - institutionalMemory
      - structuredProperties

plugins:
  aspectPayloadValidators:
    - className: druidTableRules
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: druidTable, aspectName: '*' }
  mutationHooks:
    - className: druidTableFields
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: druidTable, aspectName: druidTableSpec }
