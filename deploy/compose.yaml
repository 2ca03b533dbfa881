# The cluster shape on one machine: docker compose -f deploy/compose.yaml up --build --wait
name: hearout

x-hearout: &hearout
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s
  depends_on:
    kafka: { condition: service_healthy }
    redis: { condition: service_healthy }
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
    interval: 10s
    start_period: 60s

x-cluster: &cluster
  HEAROUT_KAFKA: kafka:9092
  HEAROUT_REDIS: redis://redis:6379

services:
  dashboard:
    <<: *hearout
    command: [serve, --port, "8000"]
    environment:
      <<: *cluster
      HEAROUT_TOKEN: # taken from your shell. Without it, the log has a link that signs you in.
    networks: [default, inside]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *hearout
    command: [worker, --health-port, "8000"]
    environment: *cluster
    networks: [inside]
    deploy:
      replicas: 2

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    stop_grace_period: 30s
    environment:
      CLUSTER_ID: aGVhcm91dC1jb21wb3NlAA
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://0.0.0.0:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      # With no second broker, only the disk can keep a record through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: 1
      # Kafka deletes whole segments, so without this a quiet topic would outlive its week of retention.
      KAFKA_LOG_ROLL_HOURS: 24
      KAFKA_OFFSETS_TOPIC_NUM_PARTITIONS: 1
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    networks: [inside]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, bash, -c, "</dev/tcp/127.0.0.1/9092"]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7.4
    restart: unless-stopped
    command: >
      redis-server --bind 0.0.0.0 --port 6379 --dir /data --appendonly yes --appendfsync always
      --maxmemory ${REDIS_MEMORY:-2gb} --maxmemory-policy noeviction
    networks: [inside]
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD, redis-cli, -e, -u, "redis://127.0.0.1:6379", ping]
      interval: 5s
      start_period: 60s

networks:
  # Kafka and Redis ask for no password, so neither is published.
  inside:
    internal: true

volumes:
  kafka:
  redis:
