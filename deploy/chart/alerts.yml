# Prometheus alert rules. They expect every server to be scraped as job="cadastre". See docs/operations.md.
# A lag is NaN while it is unknown, and NaN is the one value that differs from itself.
groups:
  - name: cadastre
    rules:
      - alert: CadastreServerDown
        expr: up{job="cadastre"} == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.instance }} does not answer, or refuses the token of Prometheus.'

      - alert: CadastreReplicaLagging
        expr: cadastre_replica_lag > 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'The broker {{ $labels.instance }} is {{ $value }} changes behind, so its searches are out of date.'

      - alert: CadastreReplicaStalled
        expr: cadastre_replica_lag > 0 and changes(cadastre_replica_sequence[2m]) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'The broker {{ $labels.instance }} is behind and applies nothing. Its /ready says why.'

      - alert: CadastreReplicaCutOff
        expr: cadastre_replica_lag != cadastre_replica_lag
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'The broker {{ $labels.instance }} cannot reach the log. Its own log says why.'

      - alert: CadastreProposalsRejected
        expr: |
          sum without (instance, pod, status) (increase(cadastre_proposals_total{status="rejected"}[15m])) > 10
          and
          sum without (instance, pod, status) (increase(cadastre_proposals_total{status="rejected"}[15m]))
            > 0.01 * sum without (instance, pod, status) (increase(cadastre_proposals_total[15m]))
        labels: { severity: warning }
        annotations:
          summary: 'Over 1% of proposals are rejected. `cadastre rejections` lists those whose senders were not told.'

      # A webhook may gather a long run for 10 minutes before its lag falls.
      - alert: CadastreSubscriberDead
        expr: max without (instance, pod) (cadastre_subscriber_lag > 0 and resets(cadastre_subscriber_lag[5m]) == 0)
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.subscription }} has made up no ground for 15 minutes, and holds trims back.'

      - alert: CadastreSubscriberUnknown
        expr: cadastre_subscriber_lag != cadastre_subscriber_lag
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.instance }} cannot tell how far {{ $labels.subscription }} has come: it, or the database, does not answer.'

      - alert: CadastreSearchDown
        expr: cadastre_search_up == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'The broker {{ $labels.instance }} cannot reach OpenSearch. Writes and key reads go on.'

      - alert: CadastreSearchLagging
        expr: max without (instance, pod) (cadastre_search_lag) > 10000
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'OpenSearch is {{ $value }} changes behind.'
