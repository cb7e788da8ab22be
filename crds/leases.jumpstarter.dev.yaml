apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: leases.jumpstarter.dev
spec:
  group: jumpstarter.dev
  names:
    kind: Lease
    listKind: LeaseList
    plural: leases
    singular: lease
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Ended
          type: boolean
          jsonPath: .status.ended
        - name: Client
          type: string
          jsonPath: .spec.clientRef.name
        - name: Exporter
          type: string
          jsonPath: .status.exporterRef.name
        - name: Reason
          type: string
          jsonPath: ".status.conditions[-1:].reason"
          priority: 1
        - name: Expires
          type: string
          jsonPath: .status.expiresAt
          priority: 1
      schema:
        openAPIV3Schema:
          description: One client's request for one exporter, and then its hold on it.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              required: [clientRef, selector]
              x-kubernetes-validations:
                - message: one of selector or exporterRef.name is required
                  rule: >-
                    (has(self.exporterRef) && has(self.exporterRef.name) && self.exporterRef.name != '') ||
                    (has(self.selector.matchLabels) && self.selector.matchLabels.size() > 0) ||
                    (has(self.selector.matchExpressions) && self.selector.matchExpressions.size() > 0)
                - message: tags are immutable after creation
                  rule: "has(oldSelf.tags) ? has(self.tags) && self.tags == oldSelf.tags : true"
                - message: context is immutable after creation
                  rule: "has(oldSelf.context) ? has(self.context) && self.context == oldSelf.context : true"
                - message: context keys max 32 chars, values max 64 chars
                  rule: "has(self.context) ? self.context.all(key, key.size() <= 32 && self.context[key].size() <= 64) : true"
              properties:
                clientRef:
                  description: The holder. Changing it transfers the lease.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                selector:
                  description: Which exporters will do, by their labels.
                  default: {}
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    matchLabels:
                      type: object
                      additionalProperties: { type: string }
                    matchExpressions:
                      type: array
                      x-kubernetes-list-type: atomic
                      items:
                        type: object
                        required: [key, operator]
                        properties:
                          key: { type: string }
                          operator:
                            description: In, NotIn, Exists or DoesNotExist.
                            type: string
                          values:
                            type: array
                            x-kubernetes-list-type: atomic
                            items: { type: string }
                exporterRef:
                  description: Asks for one exporter by name.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                allowDisabled:
                  description: Lets a lease with exporterRef take that exporter while it is disabled.
                  type: boolean
                duration:
                  description: How long, such as 90s or 1h30m (there is no unit for days). It counts from beginTime, or else from the grant.
                  type: string
                beginTime:
                  description: The earliest start. A time to come books an exporter.
                  type: string
                  format: date-time
                endTime:
                  description: The end, however late the grant.
                  type: string
                  format: date-time
                release:
                  description: True ends the lease.
                  type: boolean
                tags:
                  description: The client's own notes. They cannot change.
                  type: object
                  additionalProperties: { type: string }
                  maxProperties: 10
                context:
                  description: Values passed to the exporter. They cannot change.
                  type: object
                  additionalProperties: { type: string }
                  maxProperties: 8
            status:
              type: object
              required: [ended]
              properties:
                observedGeneration:
                  description: The generation that this status describes.
                  type: integer
                  format: int64
                ended:
                  description: Final once true.
                  type: boolean
                beginTime:
                  description: When the lease was granted.
                  type: string
                  format: date-time
                endTime:
                  description: When the lease ended.
                  type: string
                  format: date-time
                expiresAt:
                  description: When the lease runs out. It follows the spec as far as policy and bookings allow.
                  type: string
                  format: date-time
                exporterRef:
                  description: The granted exporter. It stays after the end.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                exporterLabels:
                  description: The exporter's labels at the grant, so that usage reports outlive it.
                  type: object
                  additionalProperties: { type: string }
                holderRef:
                  description: The last client that policy approved as the holder.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                reservedRef:
                  description: The exporter that is kept free for this booking.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                evictAt:
                  description: When this spot lease will end, because a regular one waits.
                  type: string
                  format: date-time
                priority:
                  description: From the rule that approved the grant. Absent means 0.
                  type: integer
                spotAccess:
                  description: True if a regular lease may take the exporter away.
                  type: boolean
                conditions:
                  description: Pending, Ready, Unsatisfiable, Invalid and ChangeRefused.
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
