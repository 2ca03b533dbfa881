# scaling.yaml sets the number of replicas.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: hearout
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: hearout
          image: hearout
          args: [worker, --health-port, "8000"]
          envFrom:
            - configMapRef: { name: hearout }
            - secretRef: { name: cluster }
          resources:
            requests: { cpu: "1", memory: 384Mi }
            limits: { memory: 768Mi }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: worker
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: hearout
      app.kubernetes.io/component: worker
