# Scrapes the pods of deploy/kubernetes. The rules expect the job's name.
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: hearout
    scrape_interval: 15s
    authorization:
      credentials_file: /etc/prometheus/hearout-token # from `hearout token create prometheus`
    dns_sd_configs:
      - names: [pods.hearout.svc.cluster.local] # on Compose's inside network: [dashboard, worker]
        type: A
        port: 8000
