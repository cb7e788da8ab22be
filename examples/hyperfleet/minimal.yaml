# The smallest installation, for a trial: anyone who can reach the API can use it.
# Apply it in the operator's namespace, after pointing the Secret at your PostgreSQL.
apiVersion: v1
kind: Secret
metadata:
  name: hyperfleet-database
stringData:
  db.host: postgres
  db.port: "5432"
  db.name: hyperfleet
  db.user: hyperfleet
  db.password: change-me
---
apiVersion: hyperfleet.redhat.com/v1alpha1
kind: HyperFleetConfig
metadata:
  name: cluster
spec:
  bundle: cloud-capi
  api:
    database:
      secretRef:
        name: hyperfleet-database
    auth:
      enabled: false
