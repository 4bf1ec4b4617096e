apiVersion: v2
name: cadastre
description: An event-sourced metadata catalog. Postgres, and Kafka or OpenSearch if you use them, run outside this chart.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.25.0-0'
