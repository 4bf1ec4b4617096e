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
