groups:
  - name: rollcall.operator
    rules:
      - alert: RollcallDown
        expr: max by (namespace, app_kubernetes_io_component) (up{job="rollcall"}) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No {{ $labels.app_kubernetes_io_component }} pod of rollcall answers in {{ $labels.namespace }}.
          description: Read the pods' Events and logs, or run `rollcall doctor`.
      - alert: RollcallNoLeader
        expr: max by (namespace, lock) (rollcall_leader) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: No replica holds the lock {{ $labels.lock }} in {{ $labels.namespace }}.
          description: Another controller may hold it, or the API server may be refusing its renewal.
      - alert: RollcallReconcilesFailing
        expr: sum by (namespace, queue) (rate(rollcall_reconciles_total{result="error"}[10m])) > 0
        for: 20m
        labels:
          severity: warning
        annotations:
          summary: The {{ $labels.queue }} controller in {{ $labels.namespace }} keeps failing.
          description: Its log names the object and the cause.
      - alert: RollcallWatchesFailing
        expr: sum by (namespace, kind) (increase(rollcall_watch_interruptions_total[5m])) > 3
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: rollcall in {{ $labels.namespace }} cannot keep watching {{ $labels.kind }}.
          description: Check the API server, and the permissions of the service account.

  - name: rollcall.lab
    rules:
      - alert: RollcallExportersQuarantined
        expr: max by (namespace) (rollcall_exporters{status="quarantined"}) > 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} boards are quarantined in {{ $labels.namespace }}."
          description: "`rollcall status` names them and says why."
      - alert: RollcallManyExportersOffline
        expr: |
          sum by (namespace) (rollcall_exporters{status="offline"})
            / sum by (namespace) (rollcall_exporters{status!="disabled"}) > 0.25
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of the boards in {{ $labels.namespace }} are offline."
          description: "`rollcall status` names them. Disable a board that is off on purpose."
      - alert: RollcallLeasesStuck
        expr: sum by (namespace) (rollcall_queue_depth{reason=~"Offline|Quarantined|Disabled"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} leases in {{ $labels.namespace }} wait for boards that are out of service."
          description: No release will serve them. `rollcall status` shows what they want.
      - alert: RollcallLongWaits
        expr: max by (namespace) (rollcall_queue_longest_wait_seconds) > 3600
        for: 5m
        labels:
          severity: info
        annotations:
          summary: A lease in {{ $labels.namespace }} has waited {{ $value | humanizeDuration }}.
          description: "`rollcall usage --by label=KEY` shows which kind of board is short."
      - alert: RollcallSlowGrants
        expr: |
          histogram_quantile(0.95,
            sum by (namespace, le) (rate(rollcall_lease_grant_seconds_bucket[10m]))) > 2
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Free boards in {{ $labels.namespace }} take {{ $value | humanizeDuration }} to be granted.
          description: A grant is two writes, so look at the API server and etcd first.
      - alert: RollcallCallsFailing
        expr: |
          sum by (namespace) (rate(rollcall_grpc_calls_total{code=~"INTERNAL|UNAVAILABLE",method!~".*/Stream"}[5m]))
            / sum by (namespace) (rate(rollcall_grpc_calls_total[5m])) > 0.1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of gRPC calls fail in {{ $labels.namespace }}."
          description: The API server may be away, or a caller may be over its rate limit.

  - name: rollcall.conditions
    rules:
      - alert: RollcallPoolDegraded
        expr: max by (namespace) (rollcall_conditions{kind="ExporterSet",type="Degraded",status="True"}) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value }} pools are degraded in {{ $labels.namespace }}."
          description: "`rollcall status` says why."
      - alert: RollcallMemgraphNotReady
        expr: max by (namespace) (rollcall_conditions{kind="MemgraphCluster",type="Ready",status="False"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} MemgraphClusters are not ready."
          description: "`rollcall status` names them and says why."
      - alert: RollcallHyperFleetUnavailable
        expr: max by (namespace) (rollcall_conditions{kind="HyperFleetConfig",type="Available",status="False"}) > 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: HyperFleet is not available.
          description: "`rollcall status` says why."
      - alert: RollcallHyperFleetDegraded
        expr: max by (namespace) (rollcall_conditions{kind="HyperFleetConfig",type="Degraded",status="True"}) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: HyperFleet is degraded.
          description: "`rollcall status` says why."
