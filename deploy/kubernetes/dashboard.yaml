apiVersion: apps/v1
kind: Deployment
metadata:
  name: dashboard
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: hearout
      app.kubernetes.io/component: dashboard
  template:
    metadata:
      labels: *labels
    spec:
      containers:
        - name: hearout
          image: hearout
          args: [serve, --port, "8000"]
          envFrom:
            - configMapRef: { name: hearout }
            - secretRef: { name: cluster }
            - secretRef: { name: dashboard }
          resources:
            requests: { cpu: 500m, memory: 384Mi }
            limits: { memory: 1Gi }
          lifecycle:
            preStop:
              sleep: { seconds: 5 } # until the Service has stopped sending requests here
---
apiVersion: v1
kind: Service
metadata:
  name: dashboard
spec:
  selector:
    app.kubernetes.io/name: hearout
    app.kubernetes.io/component: dashboard
  ports:
    - { name: http, port: 8000, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: dashboard
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: hearout
      app.kubernetes.io/component: dashboard
