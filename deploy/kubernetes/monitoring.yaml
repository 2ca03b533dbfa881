# Gives Prometheus the address of every pod. One that is not ready must be scraped too, or no alert could say so.
apiVersion: v1
kind: Service
metadata:
  name: pods
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: hearout
  ports:
    - { name: http, port: 8000, targetPort: http }
