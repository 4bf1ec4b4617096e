id: openlineage

entities:
  - { name: dataProcessInstance, aspects: [runSummary, openLineageState] }
  - { name: dataJob, aspects: [lastRunResult, openLineageState] }
  - { name: dataFlow, aspects: [lastRunResult, openLineageState] }
  - { name: dataset, aspects: [openLineageState] }
  - { name: platformResource, aspects: [openLineageState] }
