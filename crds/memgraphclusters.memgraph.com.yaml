apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: memgraphclusters.memgraph.com
spec:
  group: memgraph.com
  names:
    kind: MemgraphCluster
    listKind: MemgraphClusterList
    plural: memgraphclusters
    singular: memgraphcluster
    shortNames: [mgc]
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - { name: Coordinators, type: integer, jsonPath: .spec.coordinators }
        - { name: Data, type: integer, jsonPath: .spec.dataInstances }
        - name: Registered-Coordinators
          type: integer
          jsonPath: .status.coordinators
          priority: 1
        - { name: Registered-Data, type: integer, jsonPath: .status.dataInstances, priority: 1 }
        - { name: Main, type: string, jsonPath: .status.main }
        - { name: Ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status' }
        - name: Converged
          type: string
          jsonPath: '.status.conditions[?(@.type=="Converged")].status'
        - { name: Age, type: date, jsonPath: .metadata.creationTimestamp }
      schema:
        openAPIV3Schema:
          description: A highly available Memgraph, of Raft coordinators and data instances.
          type: object
          required: [spec]
          x-kubernetes-validations:
            - message: >-
                metadata.name must be at most 40 lower-case letters, digits and hyphens, starting
                with a letter
              rule: "self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')"
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              properties:
                coordinators:
                  description: How many coordinators elect the MAIN. An odd number, at least 3.
                  type: integer
                  format: int32
                  default: 3
                  minimum: 3
                  maximum: 99
                  x-kubernetes-validations:
                    - message: coordinators must be odd, so that a majority always exists
                      rule: self % 2 == 1
                dataInstances:
                  description: How many instances hold the data. One is the MAIN; the rest replicate it.
                  type: integer
                  format: int32
                  default: 2
                  minimum: 1
                  maximum: 99
                image:
                  description: Memgraph 3.13 or later. A change restarts the pods one at a time.
                  type: object
                  default: {}
                  properties:
                    repository:
                      type: string
                      default: docker.io/memgraph/memgraph
                      minLength: 1
                      maxLength: 255
                      x-kubernetes-validations:
                        - message: repository must not hold a digest
                          rule: "!self.contains('@')"
                        - message: repository must not hold a tag; set image.tag
                          rule: "!self.matches(':[^/]*$')"
                    tag:
                      type: string
                      default: 3.13.0-relwithdebinfo
                      maxLength: 128
                      pattern: "^[a-zA-Z0-9_][a-zA-Z0-9._-]*$"
                    pullPolicy:
                      type: string
                      default: IfNotPresent
                      enum: [IfNotPresent, Always, Never]
                secrets:
                  description: The Secret, in this namespace, that holds the enterprise licence.
                  type: object
                  default: {}
                  x-kubernetes-validations:
                    - message: licenseKey and organizationKey must differ
                      rule: "!has(self.licenseKey) || !has(self.organizationKey) || self.licenseKey != self.organizationKey"
                  properties:
                    name:
                      type: string
                      default: memgraph-secrets
                      maxLength: 253
                      pattern: &subdomain '^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'
                    licenseKey:
                      description: The key under which the Secret holds the licence.
                      type: string
                      default: MEMGRAPH_ENTERPRISE_LICENSE
                      maxLength: 253
                      pattern: "^[-._a-zA-Z0-9]+$"
                    organizationKey:
                      description: The key under which the Secret holds the licensee's name.
                      type: string
                      default: MEMGRAPH_ORGANIZATION_NAME
                      maxLength: 253
                      pattern: "^[-._a-zA-Z0-9]+$"
                storage:
                  description: One volume claim for each pod.
                  type: object
                  default: {}
                  properties:
                    retentionPolicy:
                      description: What becomes of a claim when its pod is scaled away or the cluster is deleted.
                      type: string
                      default: Retain
                      enum: [Retain, Delete]
                    coordinators: &storage
                      type: object
                      default: {}
                      x-kubernetes-validations:
                        - message: libStorageClassName cannot be set, changed or removed after creation
                          rule: >-
                            has(self.libStorageClassName) == has(oldSelf.libStorageClassName) &&
                            (!has(self.libStorageClassName) || self.libStorageClassName == oldSelf.libStorageClassName)
                      properties:
                        libPVCSize:
                          description: The size of each claim. It is fixed at creation.
                          x-kubernetes-int-or-string: true
                          default: 10Gi
                          maxLength: 64
                          x-kubernetes-validations:
                            - message: libPVCSize must be a quantity above zero, such as 10Gi
                              rule: "isQuantity(string(self)) && quantity(string(self)).isGreaterThan(quantity('0'))"
                            - message: libPVCSize cannot be changed after creation
                              rule: "quantity(string(self)).compareTo(quantity(string(oldSelf))) == 0"
                        libStorageAccessMode:
                          type: string
                          default: ReadWriteOnce
                          enum: [ReadWriteOnce, ReadWriteOncePod, ReadWriteMany, ReadOnlyMany]
                          x-kubernetes-validations:
                            - message: libStorageAccessMode cannot be changed after creation
                              rule: self == oldSelf
                        libStorageClassName:
                          description: Absent means the default class, and "" means no class.
                          type: string
                          maxLength: 253
                        fileLogging:
                          description: Whether Memgraph also keeps a log file on the claim.
                          type: boolean
                          default: true
                    data: *storage
                clusterDomain:
                  description: The cluster's DNS suffix, which is part of every member's address.
                  type: string
                  default: cluster.local
                  maxLength: 253
                  pattern: *subdomain
                  x-kubernetes-validations:
                    - message: clusterDomain cannot be changed, because Raft stores the addresses
                      rule: self == oldSelf
                readinessProbe:
                  description: The timing of each pod's TCP probe.
                  type: object
                  default: {}
                  properties:
                    failureThreshold: { type: integer, format: int32, default: 20, minimum: 1 }
                    timeoutSeconds: { type: integer, format: int32, default: 10, minimum: 1 }
                    periodSeconds: { type: integer, format: int32, default: 5, minimum: 1 }
                resources:
                  description: The requests and limits of each role's container.
                  type: object
                  properties:
                    coordinators: &resources
                      type: object
                      properties:
                        requests: &quantities
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            pattern: '^\+?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$'
                        limits: *quantities
                    data: *resources
                labels:
                  description: Further labels for each role's objects. The operator's own win a clash.
                  type: object
                  properties:
                    coordinators: &labels
                      type: object
                      properties:
                        podLabels: &labelMap
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 63
                            pattern: "^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$"
                        statefulSetLabels: *labelMap
                        serviceLabels: *labelMap
                    data: *labels
                securityContext:
                  description: >-
                    Whom the pods run as. Absent means user 101 and group 103, as in Memgraph's
                    image. Present means only the fields given, so {} leaves all to OpenShift.
                  type: object
                  properties:
                    runAsUser: { type: integer, format: int64, minimum: 1 }
                    runAsGroup: { type: integer, format: int64, minimum: 0 }
                    fsGroup: { type: integer, format: int64, minimum: 0 }
                scheduling:
                  description: Where the pods run.
                  type: object
                  properties:
                    podAntiAffinity:
                      description: Keeps pods apart. Absent means no such rule.
                      type: object
                      properties:
                        type: { type: string, default: preferred, enum: [preferred, required] }
                        scope:
                          description: Whether a pod avoids those of its role, or all of the cluster's.
                          type: string
                          default: role
                          enum: [role, cluster]
                        topologyKey: { type: string, default: kubernetes.io/hostname, minLength: 1 }
                    coordinators: &scheduling
                      type: object
                      properties:
                        nodeSelector: *labelMap
                        priorityClassName: { type: string }
                        tolerations:
                          type: array
                          items:
                            type: object
                            properties:
                              key: { type: string }
                              operator: { type: string }
                              value: { type: string }
                              effect: { type: string }
                              tolerationSeconds: { type: integer, format: int64 }
                        topologySpreadConstraints:
                          description: One without a labelSelector counts the pods of this role.
                          type: array
                          items:
                            type: object
                            required: [maxSkew, topologyKey, whenUnsatisfiable]
                            properties:
                              maxSkew: { type: integer, format: int32, minimum: 1 }
                              minDomains: { type: integer, format: int32, minimum: 1 }
                              topologyKey: { type: string }
                              whenUnsatisfiable:
                                type: string
                                enum: [DoNotSchedule, ScheduleAnyway]
                              nodeAffinityPolicy: { type: string, enum: [Honor, Ignore] }
                              nodeTaintsPolicy: { type: string, enum: [Honor, Ignore] }
                              matchLabelKeys: &strings { type: array, items: { type: string } }
                              labelSelector: &selector
                                type: object
                                x-kubernetes-map-type: atomic
                                properties:
                                  matchLabels:
                                    type: object
                                    additionalProperties: { type: string }
                                  matchExpressions:
                                    type: array
                                    items:
                                      type: object
                                      required: [key, operator]
                                      properties:
                                        key: { type: string }
                                        operator: { type: string }
                                        values: { type: array, items: { type: string } }
                        podAntiAffinity:
                          description: Terms that follow the one from scheduling.podAntiAffinity.
                          type: object
                          properties:
                            requiredDuringSchedulingIgnoredDuringExecution:
                              type: array
                              items: &term
                                type: object
                                required: [topologyKey]
                                properties:
                                  topologyKey: { type: string }
                                  labelSelector: *selector
                                  namespaceSelector: *selector
                                  namespaces: *strings
                                  matchLabelKeys: *strings
                                  mismatchLabelKeys: *strings
                            preferredDuringSchedulingIgnoredDuringExecution:
                              type: array
                              items:
                                type: object
                                required: [weight, podAffinityTerm]
                                properties:
                                  weight: { type: integer, format: int32, minimum: 1, maximum: 100 }
                                  podAffinityTerm: *term
                    data: *scheduling
                extraEnv:
                  description: Further environment variables for each role, taken literally.
                  type: object
                  properties:
                    coordinators: &env
                      type: array
                      maxItems: 64
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name:
                            type: string
                            maxLength: 253
                            pattern: "^[-._a-zA-Z][-._a-zA-Z0-9]*$"
                            x-kubernetes-validations:
                              - message: the operator sets this variable; the licence belongs in spec.secrets
                                rule: "!(self in ['MEMGRAPH_ENTERPRISE_LICENSE', 'MEMGRAPH_ORGANIZATION_NAME', 'POD_NAME'])"
                              - message: this variable would make Memgraph ignore its high-availability flags
                                rule: "self != 'MEMGRAPH_MANAGEMENT_PORT' && !self.startsWith('MEMGRAPH_COORDINATOR_')"
                          value: { type: string }
                    data: *env
                flags:
                  description: >-
                    Memgraph's own flags for each role, by name, without the leading dashes. In a
                    name, - and _ are the same. A change restarts that role's pods one at a time.
                  type: object
                  properties:
                    coordinators: &flags
                      type: object
                      maxProperties: 128
                      additionalProperties:
                        type: string
                        maxLength: 4096
                        x-kubernetes-validations:
                          - message: a flag's value must be one line
                            rule: "!self.contains('\\n') && !self.contains('\\r')"
                      x-kubernetes-validations:
                        - message: a flag's name is letters, digits, - and _, without leading dashes
                          rule: "self.all(name, name.matches('^[a-zA-Z][a-zA-Z0-9_-]{0,127}$'))"
                        - message: a flag appears twice; - and _ in its name are the same
                          rule: "self.all(a, self.exists_one(b, a.replace('-', '_') == b.replace('-', '_')))"
                        - message: >-
                            the operator pins flag-file, bolt-address, bolt-port, management-port,
                            metrics-port, metrics-format, data-directory, log-file, coordinator-id,
                            coordinator-hostname and coordinator-port
                          rule: >-
                            self.all(name, !name.matches('^(flag.?file|bolt.(address|port)|management.port|metrics.(port|format)|data.directory|log.file|coordinator.(id|hostname|port))$'))
                        - message: license-key and organization-name belong in the Secret that spec.secrets names
                          rule: "self.all(name, !name.matches('^(license.key|organization.name)$'))"
                    data: *flags
            status:
              description: What the operator last saw. It decides nothing by this.
              type: object
              properties:
                main:
                  description: The MAIN. Absent before the first election and while it is down.
                  type: string
                lastMain:
                  description: The instance that was last seen serving as MAIN.
                  type: string
                coordinators:
                  description: How many of the declared coordinators are registered.
                  type: integer
                  format: int32
                dataInstances:
                  description: How many of the declared data instances are registered.
                  type: integer
                  format: int32
                members:
                  description: Every member that the coordinators list.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items:
                    type: object
                    required: [name, role, health]
                    properties:
                      name: { type: string }
                      role:
                        description: leader, follower, main, replica or unknown.
                        type: string
                      health:
                        description: up, down or unknown.
                        type: string
                      caughtUp:
                        description: Whether a data instance has every transaction of the MAIN.
                        type: boolean
                observedGeneration:
                  description: The last generation whose workloads were all applied.
                  type: integer
                  format: int64
                conditions:
                  description: Ready, Converged and Updated.
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [type]
                  items:
                    type: object
                    required: [type, status, reason, message, lastTransitionTime]
                    properties:
                      type: { type: string, maxLength: 316 }
                      status: { type: string, enum: ["True", "False", "Unknown"] }
                      reason: { type: string, minLength: 1, maxLength: 1024 }
                      message: { type: string, maxLength: 32768 }
                      observedGeneration: { type: integer, format: int64, minimum: 0 }
                      lastTransitionTime: { type: string, format: date-time }
