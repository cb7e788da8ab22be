apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: hyperfleetconfigs.hyperfleet.redhat.com
spec:
  group: hyperfleet.redhat.com
  names:
    kind: HyperFleetConfig
    listKind: HyperFleetConfigList
    plural: hyperfleetconfigs
    singular: hyperfleetconfig
    shortNames: [hfc]
  scope: Cluster
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Bundle
          type: string
          jsonPath: .spec.bundle
        - name: Profile
          type: string
          jsonPath: .spec.api.profile
        - name: Available
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].status
        - name: Progressing
          type: string
          jsonPath: .status.conditions[?(@.type=="Progressing")].status
        - name: Degraded
          type: string
          jsonPath: .status.conditions[?(@.type=="Degraded")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          description: The one HyperFleet installation of this cluster. Its name is always `cluster`.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: self.metadata.name == 'cluster'
              message: a cluster has one HyperFleetConfig, and its name must be "cluster"
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              description: What to install.
              type: object
              required: [bundle, api]
              properties:
                bundle:
                  description: The set of components. It cannot change, and only cloud-capi installs.
                  type: string
                  enum: [cloud-capi, onprem-agent]
                  x-kubernetes-validations:
                    - rule: self == oldSelf
                      message: bundle is immutable; delete the resource and create it again
                api:
                  description: The HyperFleet API server.
                  type: object
                  required: [database, auth]
                  properties:
                    database:
                      description: A PostgreSQL database that you provide.
                      type: object
                      required: [secretRef]
                      properties:
                        secretRef:
                          description: Holds db.host, db.port, db.name, db.user and db.password.
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: The Secret's name, in the operator's namespace.
                              type: string
                              minLength: 1
                              maxLength: 253
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    auth:
                      description: How the API checks its callers' tokens.
                      type: object
                      x-kubernetes-validations:
                        - rule: "!self.enabled || (has(self.issuer) && has(self.audience))"
                          message: issuer and audience are required while auth is enabled
                      properties:
                        enabled:
                          description: False lets anyone who can reach the API use it.
                          type: boolean
                          default: true
                        issuer:
                          description: The https URL that tokens name as their issuer.
                          type: string
                          minLength: 1
                          maxLength: 2048
                          x-kubernetes-validations:
                            - rule: isURL(self) && url(self).getScheme() == 'https' && url(self).getHostname() != ''
                              message: issuer must be an https URL with a host
                        audience:
                          description: The audience that tokens must name.
                          type: string
                          minLength: 1
                          maxLength: 253
                        jwkCertSecretRef:
                          description: Holds the issuer's keys as jwks.json. Without it, OIDC discovery finds them.
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: The Secret's name, in the operator's namespace.
                              type: string
                              minLength: 1
                              maxLength: 253
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    tls:
                      description: Serves the API over TLS. Without it, the API speaks plain HTTP.
                      type: object
                      required: [secretRef]
                      properties:
                        secretRef:
                          description: Holds tls.crt and tls.key.
                          type: object
                          required: [name]
                          properties:
                            name:
                              description: The Secret's name, in the operator's namespace.
                              type: string
                              minLength: 1
                              maxLength: 253
                              pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    profile:
                      description: The size of the API, from one replica (small) to three (large).
                      type: string
                      enum: [small, medium, large]
                      default: small
            status:
              description: The health of the installation, not of the clusters that it manages.
              type: object
              properties:
                observedGeneration:
                  description: The last generation for which every component was applied and reported.
                  type: integer
                  format: int64
                  minimum: 0
                discovery:
                  description: Stale while the issuer fails and its last good answer is in use. Absent without discovery.
                  type: string
                  enum: [Current, Stale]
                conditions:
                  description: Available, Progressing and Degraded.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type:
                        type: string
                        maxLength: 316
                        pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
                      status: { type: string, enum: ["True", "False", "Unknown"] }
                      reason:
                        type: string
                        minLength: 1
                        maxLength: 1024
                        pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                      message: { type: string, maxLength: 32768 }
                      observedGeneration: { type: integer, format: int64, minimum: 0 }
                      lastTransitionTime: { type: string, format: date-time }
                components:
                  description: Each component of the bundle, as last observed.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name]
                    properties:
                      name: { type: string, minLength: 1, maxLength: 253 }
                      image:
                        description: The image of the last rollout that completed.
                        type: string
                      endpoint:
                        description: Where the component serves inside the cluster, as host:port.
                        type: string
                      conditions:
                        description: Available and Progressing.
                        type: array
                        x-kubernetes-list-type: map
                        x-kubernetes-list-map-keys: [type]
                        items:
                          type: object
                          required: [type, status, reason, message, lastTransitionTime]
                          properties:
                            type:
                              type: string
                              maxLength: 316
                              pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$'
                            status: { type: string, enum: ["True", "False", "Unknown"] }
                            reason:
                              type: string
                              minLength: 1
                              maxLength: 1024
                              pattern: "^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$"
                            message: { type: string, maxLength: 32768 }
                            observedGeneration: { type: integer, format: int64, minimum: 0 }
                            lastTransitionTime: { type: string, format: date-time }
