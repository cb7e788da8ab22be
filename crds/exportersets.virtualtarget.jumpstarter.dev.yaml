apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: exportersets.virtualtarget.jumpstarter.dev
spec:
  group: virtualtarget.jumpstarter.dev
  names:
    kind: ExporterSet
    listKind: ExporterSetList
    plural: exportersets
    singular: exporterset
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
        scale:
          specReplicasPath: .spec.maxReplicas
          statusReplicasPath: .status.replicas
          labelSelectorPath: .status.selector
      additionalPrinterColumns:
        - name: Replicas
          type: integer
          jsonPath: .status.replicas
        - name: Ready
          type: integer
          jsonPath: .status.readyReplicas
        - name: Available
          type: integer
          jsonPath: .status.availableReplicas
        - name: Unavailable
          type: integer
          jsonPath: .status.unavailableReplicas
        - name: Leased
          type: integer
          jsonPath: .status.leasedReplicas
        - name: Class
          type: string
          jsonPath: .spec.virtualTargetClassName
      schema:
        openAPIV3Schema:
          description: A pool of virtual targets. It grows for waiting leases and shrinks when they end.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              required: [virtualTargetClassName, selector, template]
              x-kubernetes-validations:
                - rule: self.maxReplicas == 0 || self.minReplicas <= self.maxReplicas
                  message: minReplicas must be less than or equal to maxReplicas (when maxReplicas is not 0)
                - rule: self.maxReplicas == 0 || self.minAvailableReplicas <= self.maxReplicas
                  message: minAvailableReplicas must be less than or equal to maxReplicas (when maxReplicas is not 0)
              properties:
                virtualTargetClassName:
                  description: A VirtualTargetClass in the same namespace.
                  type: string
                  minLength: 1
                minReplicas:
                  description: The fewest members, leased or not.
                  type: integer
                  format: int32
                  minimum: 0
                  default: 0
                maxReplicas:
                  description: The most members. 0 means no limit. `kubectl scale` sets this field.
                  type: integer
                  format: int32
                  minimum: 0
                  default: 4
                minAvailableReplicas:
                  description: How many members to keep ready for the next lease.
                  type: integer
                  format: int32
                  minimum: 0
                  default: 0
                scaleDownCooldown:
                  description: How long a surplus lasts before a member is removed, such as 90s or 5m.
                  type: string
                  default: 5m
                recycleStrategy:
                  description: ExitAndReplace gives each lease a new member. InPlaceReuse leases a member again.
                  type: string
                  enum: [ExitAndReplace, InPlaceReuse]
                  default: ExitAndReplace
                parameters:
                  description: Merged over the class's parameters.
                  x-kubernetes-preserve-unknown-fields: true
                images:
                  description: Each entry replaces the class's entry whole.
                  type: object
                  properties:
                    exporter:
                      description: Runs `jmp run`.
                      type: object
                      properties: &image
                        image: { type: string }
                        imagePullPolicy: { type: string, enum: [Always, Never, IfNotPresent] }
                    runtime:
                      description: Runs the virtual target.
                      type: object
                      properties: *image
                selector:
                  description: Must match the template's labels.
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
                          operator: { type: string }
                          values:
                            type: array
                            x-kubernetes-list-type: atomic
                            items: { type: string }
                template:
                  description: What each member is. A change replaces members as they fall idle.
                  type: object
                  properties:
                    metadata:
                      description: Goes on each Exporter and Pod. Leases select the pool by these labels.
                      type: object
                      properties:
                        labels:
                          type: object
                          additionalProperties: { type: string }
                        annotations:
                          type: object
                          additionalProperties: { type: string }
                    spec:
                      type: object
                      properties:
                        drivers:
                          description: The `export` section of each member's exporter config.
                          type: array
                          items:
                            type: object
                            required: [name]
                            x-kubernetes-validations:
                              - rule: has(self.type) || has(self.ref)
                                message: either type or ref must be set
                              - rule: "!(has(self.type) && has(self.ref))"
                                message: type and ref are mutually exclusive
                              - rule: "!has(self.ref) || !has(self.config)"
                                message: ref entries must not have config
                              - rule: has(self.name) && size(self.name) > 0
                                message: name is required
                            properties:
                              name:
                                description: What clients call the driver.
                                type: string
                              type:
                                description: The driver's Python class.
                                type: string
                                minLength: 1
                              ref:
                                description: A dotted path to a driver inside another.
                                type: string
                                pattern: "^[^.]+([.][^.]+)*$"
                              config:
                                description: The driver's settings.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
            status:
              type: object
              required:
                - replicas
                - readyReplicas
                - availableReplicas
                - unavailableReplicas
                - leasedReplicas
                - exportersActive
                - exportersIdle
                - exportersDisabled
                - exportersOffline
                - podsPending
                - podsRunning
                - podsFailed
                - podsUnknown
              properties:
                observedGeneration:
                  description: The generation that this status describes.
                  type: integer
                  format: int64
                replicas:
                  description: All members.
                  type: integer
                  format: int32
                readyReplicas:
                  description: Members that are online.
                  type: integer
                  format: int32
                availableReplicas:
                  description: Members that are online, enabled and not leased.
                  type: integer
                  format: int32
                unavailableReplicas:
                  description: Members that are enabled and not online.
                  type: integer
                  format: int32
                leasedReplicas:
                  description: Members that a lease holds.
                  type: integer
                  format: int32
                exportersActive:
                  description: Members that are online, enabled and leased.
                  type: integer
                  format: int32
                exportersIdle:
                  description: The same as availableReplicas.
                  type: integer
                  format: int32
                exportersDisabled:
                  description: Members that are not enabled.
                  type: integer
                  format: int32
                exportersOffline:
                  description: The same as unavailableReplicas.
                  type: integer
                  format: int32
                podsPending:
                  description: Pods or processes that have yet to start.
                  type: integer
                  format: int32
                podsRunning:
                  description: Pods or processes that run.
                  type: integer
                  format: int32
                podsFailed:
                  description: Pods or processes that have failed.
                  type: integer
                  format: int32
                podsUnknown:
                  description: Pods or processes in any other phase.
                  type: integer
                  format: int32
                selector:
                  description: spec.selector as text.
                  type: string
                provisioner:
                  description: The provisioner that runs the members. It keeps the set if the class is deleted.
                  type: string
                nameRound:
                  description: Rises after members are made, so that the next ones get other names.
                  type: integer
                failures:
                  description: The present run of failed members. The set starts no other before retryAt.
                  type: object
                  required: [count, reason, message, time, templateHash]
                  properties:
                    count:
                      description: How many attempts in a row have failed.
                      type: integer
                    reason:
                      description: The kind of the last failure.
                      type: string
                    message:
                      description: Its cause.
                      type: string
                    time:
                      description: When it was noticed.
                      type: string
                      format: date-time
                    retryAt:
                      description: When the next attempt is due. Absent once that attempt is under way.
                      type: string
                      format: date-time
                    templateHash:
                      description: The template that failed. Another is tried at once.
                      type: string
                conditions:
                  description: Available, Progressing, Degraded and ScalingLimited.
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
