apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: exporteraccesspolicies.jumpstarter.dev
spec:
  group: jumpstarter.dev
  names:
    kind: ExporterAccessPolicy
    listKind: ExporterAccessPolicyList
    plural: exporteraccesspolicies
    singular: exporteraccesspolicy
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Priority
          type: integer
          jsonPath: .spec.policies[0].priority
        - name: Spot Access
          type: boolean
          jsonPath: .spec.policies[0].spotAccess
      schema:
        openAPIV3Schema:
          description: Who may lease which exporters. Once a namespace has one, whatever no rule allows is refused.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              properties:
                exporterSelector:
                  description: The exporters that these rules cover. Empty covers all.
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
                policies:
                  description: The rules. Of those that approve a lease, a regular one beats a spot one, then the highest priority wins.
                  type: array
                  items:
                    type: object
                    properties:
                      description:
                        description: Shown to clients that this rule turns away.
                        type: string
                      from:
                        description: The clients that the rule is for; any entry will do. Without one it is for nobody.
                        type: array
                        items:
                          type: object
                          properties:
                            clientSelector:
                              description: Clients, by their labels. Empty matches all.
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
                      priority:
                        description: Waiters with a higher priority are served first. Absent means 0.
                        type: integer
                      maximumDuration:
                        description: The longest lease, extensions included, such as 3h. Absent means no limit.
                        type: string
                      maximumLeases:
                        description: The rule grants nothing to a client that holds this many of the exporters it covers.
                        type: integer
                        minimum: 1
                      spotAccess:
                        description: Grants last only until a regular lease has nothing else.
                        type: boolean
                      spotGracePeriod:
                        description: The notice that a spot lease gets before it is evicted. Absent means 30s.
                        type: string
                        pattern: '^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$'
                      idleTimeout:
                        description: A lease that has had no tunnel for this long ends when another waits for its exporter.
                        type: string
                        pattern: '^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$'
                      extendWhileInUse:
                        description: Extends a lease in use while nobody waits, up to maximumDuration.
                        type: boolean
            status:
              description: Unused.
              type: object
