id: house-rules

plugins:
  checks:
    - name: productionTablesHaveAnOwner
      description: Production tables have an owner
      for: type:dataset env:PROD
      must: owners:*

    - name: piiColumnsHaveADescription
      description: PII columns have a description
      for: type:dataset
      file: plugins/pii-columns.ts
      options:
        labels: ['urn:li:tag:pii', 'urn:li:tag:PII', 'urn:li:tag:dbt:pii']
