# Needs KEDA, your own Kafka and Redis, and two Secrets. docs/operations.md has the steps.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: hearout
resources:
  - namespace.yaml
  - dashboard.yaml
  - worker.yaml
  - scaling.yaml
  - monitoring.yaml
images:
  - name: hearout
    newName: registry.example.com/hearout
    newTag: 0.1.0
configMapGenerator:
  - name: hearout
    literals:
      - HEAROUT_KAFKA=kafka:9092
      - HEAROUT_ALLOWED_HOST=dashboard,dashboard.hearout,dashboard.hearout.svc,dashboard.hearout.svc.cluster.local
patches:
  - path: pods.yaml
    target:
      kind: Deployment
