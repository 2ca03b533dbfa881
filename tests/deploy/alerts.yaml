# Cases for `promtool test rules`. Each lists all the alerts that are firing after twenty minutes.
rule_files: [../../deploy/prometheus/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: busy and well
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_ready', values: 1x80 }
      - { series: 'hearout_lag', values: 900x80 }
      - { series: 'hearout_messages_total', values: 0+15000x80 }
      - { series: 'hearout_latency_seconds_bucket{le="0.1"}', values: 0+15000x80 }
      - { series: 'hearout_latency_seconds_bucket{le="+Inf"}', values: 0+15000x80 }
      - { series: 'hearout_dead_letters_total', values: 3x80 }
      - { series: 'hearout_http_request_seconds_count{route="/api/utterances",status="200"}', values: 0+15000x80 }
      - { series: 'hearout_http_request_seconds_count{route="/api/utterances",status="503"}', values: 0+1x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []
  - name: idle and well
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_lag', values: 0x80 }
      - { series: 'hearout_messages_total', values: 5x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: []
  - name: nothing is scraped
    interval: 15s
    input_series:
      - { series: 'up{job="other"}', values: 1x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutAbsent"}', value: 1 }
  - name: a process has gone
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x40 0x40 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutDown"}', value: 1 }
  - name: a dependency is down
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_ready', values: 1x40 0x40 }
      - { series: 'hearout_http_request_seconds_count{route="/healthz",status="503"}', values: 0+3x80 }
      - { series: 'hearout_http_request_seconds_count{route="/api/utterances",status="200"}', values: 0+3x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutNotReady"}', value: 1 }
  - name: the workers are stuck
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_lag', values: 50x80 }
      - { series: 'hearout_messages_total', values: 5x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutStalled"}', value: 1 }
  - name: there are no workers
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_lag', values: 50x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutStalled"}', value: 1 }
  - name: there are too few workers
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_lag', values: 20000x80 }
      - { series: 'hearout_messages_total', values: 0+15000x80 }
      - { series: 'hearout_latency_seconds_bucket{le="1.0"}', values: 0+100x80 }
      - { series: 'hearout_latency_seconds_bucket{le="60.0"}', values: 0+15000x80 }
      - { series: 'hearout_latency_seconds_bucket{le="+Inf"}', values: 0+15000x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutBehind"}', value: 1 }
          - { labels: '{alertname="HearoutSlow"}', value: 1 }
  - name: a record is set aside
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_dead_letters_total', values: 0x60 1x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutDeadLetters"}', value: 1 }
  - name: Redis has lost writes
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_reread_total', values: 0x60 90x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutStoreLostWrites"}', value: 1 }
  - name: requests fail
    interval: 15s
    input_series:
      - { series: 'up{job="hearout"}', values: 1x80 }
      - { series: 'hearout_http_request_seconds_count{route="/api/utterances",status="200"}', values: 0+100x80 }
      - { series: 'hearout_http_request_seconds_count{route="/api/utterances",status="503"}', values: 0+5x80 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="HearoutRequestsFail"}', value: 1 }
