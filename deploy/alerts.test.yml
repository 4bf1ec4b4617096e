# For `promtool test rules`. Each case has series that should alert beside healthy ones that should not.
rule_files: [chart/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a server that stays down, but not one that restarts
    interval: 1m
    input_series:
      - { series: 'up{job="cadastre", instance="gone"}', values: 0x10 }
      - { series: 'up{job="cadastre", instance="restarted"}', values: 1x7 0 0 0 }
      - { series: 'up{job="other", instance="foreign"}', values: 0x10 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{alertname="CadastreServerDown", instance="gone"}', value: 1 }]

  - name: brokers that are slow, stalled or cut off, but not busy or idle ones
    interval: 1m
    input_series:
      - { series: 'cadastre_replica_lag{instance="slow"}', values: 20000+100x12 }
      - { series: 'cadastre_replica_sequence{instance="slow"}', values: 0+100x12 }
      - { series: 'cadastre_replica_lag{instance="stalled"}', values: 3x12 }
      - { series: 'cadastre_replica_sequence{instance="stalled"}', values: 50x12 }
      - { series: 'cadastre_replica_lag{instance="cut-off"}', values: 0x5 NaN NaN NaN NaN NaN NaN NaN }
      - { series: 'cadastre_replica_sequence{instance="cut-off"}', values: 50x12 }
      - { series: 'cadastre_replica_lag{instance="busy"}', values: 500x12 }
      - { series: 'cadastre_replica_sequence{instance="busy"}', values: 0+9000x12 }
      - { series: 'cadastre_replica_lag{instance="idle"}', values: 0x12 }
      - { series: 'cadastre_replica_sequence{instance="idle"}', values: 50x12 }
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="CadastreReplicaLagging", instance="slow"}', value: 1 }
          - { labels: '{alertname="CadastreReplicaStalled", instance="stalled"}', value: 1 }
          - { labels: '{alertname="CadastreReplicaCutOff", instance="cut-off"}', value: 1 }

  - name: a burst of rejections, but not a small share or a handful
    interval: 1m
    input_series:
      - { series: 'cadastre_proposals_total{namespace="burst", instance="a", status="rejected"}', values: 0x9 500x5 }
      - { series: 'cadastre_proposals_total{namespace="burst", instance="b", status="applied"}', values: 0+100x15 }
      - { series: 'cadastre_proposals_total{namespace="share", instance="a", status="rejected"}', values: 0+5x15 }
      - { series: 'cadastre_proposals_total{namespace="share", instance="b", status="applied"}', values: 0+9000x15 }
      - { series: 'cadastre_proposals_total{namespace="handful", instance="a", status="rejected"}', values: 0x9 3x5 }
    promql_expr_test:
      - expr: count by (alertname, namespace) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="CadastreProposalsRejected", namespace="burst"}', value: 1 }]

  - name: a dead subscriber, once for all coordinators, but not one that gathers a run or catches up
    interval: 1m
    input_series:
      - { series: 'cadastre_subscriber_lag{instance="a", subscription="dead"}', values: 1+10x30 }
      - { series: 'cadastre_subscriber_lag{instance="b", subscription="dead"}', values: 1+10x30 }
      - { series: 'cadastre_subscriber_lag{instance="a", subscription="dead and quiet"}', values: 1x30 }
      - { series: 'cadastre_subscriber_lag{instance="a", subscription="gathers"}', values: 1+9x9 1+9x9 1+9x10 }
      - { series: 'cadastre_subscriber_lag{instance="a", subscription="catches up"}', values: 9000-100x30 }
      - { series: 'cadastre_subscriber_lag{instance="a", subscription="idle"}', values: 0x30 }
      - {
          series: 'cadastre_subscriber_lag{instance="a", subscription="unreachable"}',
          values: 0x13 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN,
        }
    promql_expr_test:
      - expr: count by (alertname, subscription) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="CadastreSubscriberDead", subscription="dead"}', value: 1 }
          - { labels: '{alertname="CadastreSubscriberDead", subscription="dead and quiet"}', value: 1 }
          - { labels: '{alertname="CadastreSubscriberUnknown", subscription="unreachable"}', value: 1 }

  - name: OpenSearch that is down or far behind
    interval: 1m
    input_series:
      - { series: 'cadastre_search_up{namespace="down"}', values: 0x12 }
      - { series: 'cadastre_search_lag{namespace="down"}', values: 0x5 NaN NaN NaN NaN NaN NaN NaN }
      - { series: 'cadastre_search_lag{namespace="behind"}', values: 50000x12 }
      - { series: 'cadastre_search_up{namespace="well"}', values: 1x12 }
      - { series: 'cadastre_search_lag{namespace="well"}', values: 40x12 }
    promql_expr_test:
      - expr: count by (alertname, namespace) (ALERTS{alertstate="firing"})
        eval_time: 12m
        exp_samples:
          - { labels: '{alertname="CadastreSearchDown", namespace="down"}', value: 1 }
          - { labels: '{alertname="CadastreSearchLagging", namespace="behind"}', value: 1 }
