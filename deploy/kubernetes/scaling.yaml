apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef:
    name: worker
  minReplicaCount: 2
  maxReplicaCount: 12 # a worker needs a partition, and --kafka-partitions is 12
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: HEAROUT_KAFKA
        topic: hearout.utterances
        consumerGroup: hearout-workers
        offsetResetPolicy: earliest
        # For each worker. Offsets are committed once a second, so even one that keeps up shows some lag.
        lagThreshold: "2000"
    # Lag goes once there are enough workers. This keeps them for as long as they are busy.
    - type: cpu
      metricType: Utilization
      metadata:
        value: "70"
