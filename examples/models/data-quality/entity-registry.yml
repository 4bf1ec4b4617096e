id: data-quality

entities:
  - name: qualityRule
    doc: One check that a dataset has to pass.
    keyAspect: qualityRuleKey
    aspects:
      - qualityRuleInfo
      - ownership
      - status

  - name: dataset
    aspects:
      - dataQuality
      - dataQualityHistory

plugins:
  aspectPayloadValidators:
    - className: certifiedNeedsOwner
      file: plugins/certified-needs-owner.ts
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: dataQuality }
      options: { minScore: 90 }

    # These two are built in, and need no code.
    - className: range
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: dataQuality }
      options: { field: score, min: 0, max: 100 }

    - className: required
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: qualityRule, aspectName: qualityRuleInfo }
      options: { fields: [name, condition] }

  mutationHooks:
    - className: gradeAndMask
      file: plugins/grade-and-mask.ts
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: dataQuality }

  mcpSideEffects:
    - className: tagLowQuality
      file: plugins/tag-low-quality.ts
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: dataQuality }
      options: { below: 60, tag: 'urn:li:tag:LowQuality' }

  mclSideEffects:
    - className: recordScore
      file: plugins/record-score.ts
      enabled: true
      supportedOperations: [UPSERT]
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: dataQuality }
