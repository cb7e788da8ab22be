# Each role spread over nodes and zones, with sized claims and a memory limit.
apiVersion: memgraph.com/v1alpha1
kind: MemgraphCluster
metadata:
  name: production
spec:
  coordinators: 3
  dataInstances: 3
  image:
    tag: 3.13.0
  storage:
    coordinators:
      libPVCSize: 2Gi
    data:
      libPVCSize: 100Gi
  resources:
    coordinators:
      requests: { cpu: 250m, memory: 512Mi }
    data:
      requests: { cpu: "4", memory: 16Gi }
      limits: { memory: 16Gi }
  scheduling:
    podAntiAffinity:
      type: required
    coordinators:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
    data:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
  flags:
    data:
      memory-limit: "14336" # MiB; under the container's limit, so a query fails before the pod does.
