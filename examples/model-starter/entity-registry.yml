id: starter

entities:
  - name: dataset
    aspects:
      - serviceLevel

plugins:
  aspectPayloadValidators:
    - className: criticalNeedsContact
      file: plugins/critical-needs-contact.ts
      enabled: true
      supportedOperations: ['*']
      supportedEntityAspectNames:
        - { entityName: dataset, aspectName: serviceLevel }
      options: { tier: CRITICAL }
