groups:
  - name: hearout
    rules:
      - alert: HearoutAbsent
        expr: absent(up{job="hearout"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Prometheus finds no hearout process to scrape.
      - alert: HearoutDown
        expr: up{job="hearout"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} can't be scraped. Check the process, and the scraper's token."
      - alert: HearoutNotReady
        expr: hearout_ready == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} is not ready. Run `hearout doctor`."
      # Every process of a cluster reports the same lag, hence max.
      - alert: HearoutStalled
        expr: max(hearout_lag) > 0 unless sum(rate(hearout_messages_total[1m])) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Messages are waiting and none is being handled. Check the workers.
      - alert: HearoutBehind
        expr: max(hearout_lag) / (sum(rate(hearout_messages_total[1m])) > 0) > 10
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over ten seconds of work is waiting. Add workers.
      - alert: HearoutSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(hearout_latency_seconds_bucket[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One message in a hundred takes over a second. Check the workers' CPU and the store's disk.
      - alert: HearoutDeadLetters
        expr: sum(increase(hearout_dead_letters_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Records were set aside. Run `hearout dead-letters list`.
      - alert: HearoutStoreLostWrites
        expr: sum(increase(hearout_reread_total[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: Redis lost writes, so the workers read Kafka again. Run `hearout doctor`.
      - alert: HearoutRequestsFail
        expr: >
          sum(rate(hearout_http_request_seconds_count{status=~"5..", route!="/healthz"}[5m]))
          > 0.01 * sum(rate(hearout_http_request_seconds_count{route!~"/healthz|/livez|/metrics"}[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 1% of requests fail. Read the dashboard's log.
