# Each controller, and the routers, run in pods of their own under an account of their own.

image:
  repository: rollcall
  # Empty means the chart's appVersion. A digest wins over a tag.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# The start of every object's name. Empty derives it from the release's name.
fullnameOverride: ""

# debug, info, warning or error.
logLevel: info

# The lab's control plane. A namespace holds one lab.
jumpstarter:
  enabled: true
  # More than one needs router.replicas.
  replicas: 1
  # The host:port that clients and exporters dial. Empty derives it from `expose`.
  endpoint: ""
  # How long open calls may finish at a stop.
  drainSeconds: 20
  # The key `config` of ConfigMap jumpstarter-controller. A change needs no restart.
  config: {}
  # Leaves that ConfigMap to you, its `router` map included.
  existingConfigMap: false
  login:
    enabled: true
    # Empty means login.<expose.domain>.
    host: ""
  resources:
    requests: { cpu: 100m, memory: 192Mi }
    limits: { memory: 1Gi }

# Routers carry the sessions. With none, the one controller does.
router:
  replicas: 0
  # The host:port of each, with {i} for its number from 0. Empty derives it from `expose`.
  endpoint: ""
  # Router {i} is preferred for exporters that have the labels in entry {i}.
  labels: []
  # How long open sessions may finish at a stop. Unset is 600, or 20 for a lone router, since no
  # new session can start while that one drains.
  # drainSeconds: 600
  resources:
    requests: { cpu: 100m, memory: 128Mi }
    limits: { memory: 512Mi }

# Pools of virtual targets.
exportersets:
  enabled: true
  replicas: 1
  # process.jumpstarter.dev needs an image of your own, with jmp and a shell.
  provisioners: [qemu.jumpstarter.dev]
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

memgraph:
  enabled: false
  replicas: 1
  # Empty watches every namespace, under a ClusterRole.
  watchNamespace: ""
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

# Installs HyperFleet into the release's namespace. Enable it in one release per cluster.
hyperfleet:
  enabled: false
  replicas: 1
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

# For every pod. Each of the five sections above takes these keys too, and there they win.
pods:
  extraArgs: []
  extraEnv: []
  extraVolumes: []
  extraVolumeMounts: []
  podAnnotations: {}
  podLabels: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  # Empty spreads a component's pods over nodes where it can.
  topologySpreadConstraints: []
  priorityClassName: ""

# How the lab is reached.
expose:
  # ClusterIP, NodePort, LoadBalancer, Ingress, Route or Gateway. `auto` is ClusterIP without a
  # domain; with one it is Route on OpenShift and Ingress elsewhere.
  type: auto
  # Gives the hosts grpc.<domain>, router-<i>.<domain> and login.<domain>.
  domain: ""
  # For the gRPC Ingresses, Routes or TLSRoutes; with any other type, for the gRPC Services.
  annotations: {}
  # The same for the login service's Ingress, Route or HTTPRoute.
  loginAnnotations: {}
  nodePorts:
    grpc: 30010
    # Router {i} takes this plus {i}. It must end in 0.
    routers: 30020
  ingress:
    # The ingress controller must pass TLS through.
    className: ""
    # The certificate of the login host. Empty uses the ingress controller's default.
    loginTlsSecret: ""
  gateway:
    # A listener with protocol TLS and mode Passthrough.
    parentRefs: []
    # A listener with protocol HTTPS. Without one, the login service is not exposed.
    loginParentRefs: []

# With neither of these, rollcall keeps an authority of its own in Secret rollcall-ca.
tls:
  # A Secret with tls.crt and tls.key for the controller's and all routers' hosts, and ca.crt
  # unless the authority is a public one.
  existingSecret: ""
  certManager:
    enabled: false
    # {name, kind} of your issuer. Empty makes a self-signed authority.
    issuerRef: {}
    duration: 8760h
    renewBefore: 360h

# One pod at a time may be evicted, for each component that has more than one.
disruptionBudget:
  enabled: true

metrics:
  enabled: true
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  # A ConfigMap for Grafana's dashboard sidecar.
  grafanaDashboard:
    enabled: false
    labels: { grafana_dashboard: "1" }
