# Two replicas behind TLS, with callers' tokens checked against your identity provider.
# The Secrets are yours to create, in the operator's namespace.
apiVersion: hyperfleet.redhat.com/v1alpha1
kind: HyperFleetConfig
metadata:
  name: cluster
spec:
  bundle: cloud-capi
  api:
    profile: medium
    database:
      secretRef:
        name: hyperfleet-database # db.host, db.port, db.name, db.user, db.password
    tls:
      secretRef:
        name: hyperfleet-tls # tls.crt, tls.key
    auth:
      issuer: https://login.example.com/realms/fleet
      audience: hyperfleet-api
      # Leave this out, and OIDC discovery finds the issuer's keys.
      jwkCertSecretRef:
        name: hyperfleet-jwks # jwks.json
