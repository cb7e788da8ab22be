apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: virtualtargetclasses.virtualtarget.jumpstarter.dev
spec:
  group: virtualtarget.jumpstarter.dev
  names:
    kind: VirtualTargetClass
    listKind: VirtualTargetClassList
    plural: virtualtargetclasses
    singular: virtualtargetclass
  scope: Namespaced
  versions:
    - name: v1alpha1
      served: true
      storage: true
      additionalPrinterColumns:
        - name: Provisioner
          type: string
          jsonPath: .spec.provisioner
        - name: Binding
          type: string
          jsonPath: .spec.bindingMode
      schema:
        openAPIV3Schema:
          description: A kind of virtual target, and how to run one. ExporterSets make pools of it.
          type: object
          properties:
            apiVersion: { type: string }
            kind: { type: string }
            metadata: { type: object }
            spec:
              type: object
              required: [provisioner]
              properties:
                provisioner:
                  description: What runs the members, such as qemu.jumpstarter.dev or process.jumpstarter.dev.
                  type: string
                  minLength: 1
                parameters:
                  description: The provisioner's settings. A set's own are merged over them.
                  x-kubernetes-preserve-unknown-fields: true
                bindingMode:
                  description: WaitForFirstConsumer makes members only for waiting leases, whatever a set's minimums are.
                  type: string
                  enum: [Immediate, WaitForFirstConsumer]
                  default: Immediate
                reclaimPolicy:
                  description: Retain keeps a used member, disabled, until someone deletes it.
                  type: string
                  enum: [Delete, Retain]
                  default: Delete
                credentialsSecretRef:
                  description: A Secret whose keys become environment variables of each member.
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    name: { type: string, default: "" }
                caBundleConfigMapRef:
                  description: The CA that members trust. Without it, ca.crt in ConfigMap jumpstarter-service-ca-cert.
                  type: object
                  required: [name]
                  properties:
                    name: { type: string, minLength: 1 }
                    key: { type: string, default: ca-bundle.crt }
                scheduling:
                  description: Copied to each member's Pod.
                  type: object
                  properties:
                    nodeSelector:
                      type: object
                      additionalProperties: { type: string }
                    nodeAffinity:
                      description: As a Pod's spec.affinity.nodeAffinity.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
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
                    resources:
                      description: For the container that runs the virtual target.
                      type: object
                      properties:
                        requests: &quantities
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                            anyOf: [{ type: integer }, { type: string }]
                            pattern: '^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$'
                        limits: *quantities
                        claims:
                          type: array
                          x-kubernetes-list-type: map
                          x-kubernetes-list-map-keys: [name]
                          items:
                            type: object
                            required: [name]
                            properties:
                              name: { type: string }
                              request: { type: string }
                images:
                  description: Replace the provisioner's default images.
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
