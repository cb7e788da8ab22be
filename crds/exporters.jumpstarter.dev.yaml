apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: exporters.jumpstarter.dev
spec:
  group: jumpstarter.dev
  names:
    kind: Exporter
    listKind: ExporterList
    plural: exporters
    singular: exporter
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Enabled
          type: boolean
          jsonPath: .spec.enabled
        - name: Status
          type: string
          jsonPath: .status.exporterStatus
        - name: Message
          type: string
          jsonPath: .status.statusMessage
          priority: 1
        - name: Lease
          type: string
          jsonPath: .status.leaseRef.name
          priority: 1
        - name: Quarantined
          type: string
          jsonPath: '.status.conditions[?(@.type=="Quarantined")].reason'
          priority: 1
      schema:
        openAPIV3Schema:
          description: A board or virtual target. Leases select it by its labels.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              properties:
                username:
                  description: The single sign-on user who acts as this exporter, with the provider's prefix.
                  type: string
                enabled:
                  description: False stops new grants. A running lease goes on.
                  type: boolean
                  default: true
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
                devices:
                  description: The drivers that the exporter registered.
                  type: array
                  items:
                    type: object
                    properties:
                      uuid: { type: string }
                      parent_uuid: { type: string }
                      labels:
                        type: object
                        additionalProperties: { type: string }
                exporterStatus:
                  description: What the exporter last reported, or Offline once it has been unseen for too long.
                  type: string
                  enum: &statuses
                    - Unspecified
                    - Offline
                    - Available
                    - BeforeLeaseHook
                    - LeaseReady
                    - AfterLeaseHook
                    - BeforeLeaseHookFailed
                    - AfterLeaseHookFailed
                statusMessage:
                  description: Free text that goes with exporterStatus.
                  type: string
                statusSince:
                  description: When exporterStatus last changed.
                  type: string
                  format: date-time
                lastReport:
                  description: The report that a lost connection hid. It comes back when the exporter does.
                  type: object
                  properties:
                    exporterStatus: { type: string, enum: *statuses }
                    statusMessage: { type: string }
                lastSeen:
                  description: The last connect, disconnect or report. It is also refreshed, more slowly in a large lab, while the exporter is connected.
                  type: string
                  format: date-time
                connection:
                  description: The exporter's newest Status stream.
                  type: object
                  required: [replica, id, since]
                  properties:
                    replica:
                      description: The controller replica that holds it.
                      type: string
                    id:
                      description: Tells it from other streams.
                      type: string
                    since:
                      description: When it opened.
                      type: string
                      format: date-time
                    closed:
                      description: True once it has ended.
                      type: boolean
                listener:
                  description: The exporter's newest Listen stream. Written only while several replicas run.
                  type: object
                  required: [replica, id]
                  properties:
                    replica:
                      description: The controller replica that holds it.
                      type: string
                    id:
                      description: Tells it from other streams.
                      type: string
                leaseRef:
                  description: The lease that has claimed the exporter.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                claim:
                  description: What the scheduler knew when it wrote leaseRef, so that another can finish the grant.
                  type: object
                  required: [leaseUid, leaseVersion]
                  properties:
                    leaseUid:
                      description: The lease's UID.
                      type: string
                    leaseVersion:
                      description: The grant lands on this resourceVersion of the lease, or never.
                      type: string
                    priority:
                      description: From the rule that approved it.
                      type: integer
                    spotAccess:
                      description: From the rule that approved it.
                      type: boolean
                awaitingReport:
                  description: True from a claim until the next report. Until then, Available is old news.
                  type: boolean
                handover:
                  description: Stands from the end of a lease until the exporter has heard of it. No grant is made meanwhile.
                  type: object
                  required: [lease, since]
                  properties:
                    lease:
                      description: The lease that ended.
                      type: string
                    since:
                      description: When it ended.
                      type: string
                      format: date-time
                lastLeaseEnded:
                  description: When the exporter was last given back. The longest-idle one is granted first.
                  type: string
                  format: date-time
                hookFailures:
                  description: The present run of leases in which a hook failed.
                  type: object
                  required: [count, message]
                  properties:
                    count:
                      description: How many leases in a row.
                      type: integer
                    message:
                      description: The last failure, as reported.
                      type: string
                    current:
                      description: True if the latest lease is among them.
                      type: boolean
                conditions:
                  description: Online, Registered, Quarantined and TokenExpiring.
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
