apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clients.jumpstarter.dev
spec:
  group: jumpstarter.dev
  names:
    kind: Client
    listKind: ClientList
    plural: clients
    singular: client
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Token Expires
          type: string
          jsonPath: .status.tokenExpiresAt
        - name: Username
          type: string
          jsonPath: .spec.username
        - name: Endpoint
          type: string
          jsonPath: .status.endpoint
      schema:
        openAPIV3Schema:
          description: A person or a CI system that may lease exporters.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              properties:
                username:
                  description: The single sign-on user who acts as this client, with the provider's prefix.
                  type: string
            status:
              type: object
              properties:
                observedGeneration:
                  description: The generation that this status describes.
                  type: integer
                  format: int64
                credential:
                  description: The Secret whose `token` key signs this identity in.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                endpoint:
                  description: The controller's gRPC address, as host:port.
                  type: string
                tokenExpiresAt:
                  description: When the token in the Secret stops working.
                  type: string
                  format: date-time
                conditions:
                  description: TokenExpiring.
                  type: array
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
