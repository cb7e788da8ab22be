# Three coordinators and two data instances. The licence comes from the Secret memgraph-secrets.
apiVersion: memgraph.com/v1alpha1
kind: MemgraphCluster
metadata:
  name: graph
spec: {}
