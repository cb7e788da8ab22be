# People come first. CI uses the boards that are idle, and gives one back when a person asks.
# Once a namespace has a policy, a lease that no rule approves is refused.
apiVersion: jumpstarter.dev/v1alpha1
kind: ExporterAccessPolicy
metadata:
  name: rpi4
spec:
  exporterSelector:
    matchLabels: { board: rpi4 }
  policies:
    - description: Firmware developers, for up to a working day
      from:
        - clientSelector:
            matchLabels: { team: firmware }
      priority: 10
      maximumDuration: 8h
      idleTimeout: 30m
    - description: Automation, while no developer waits
      from:
        - clientSelector:
            matchLabels: { team: automation }
      maximumDuration: 1h
      spotAccess: true
      spotGracePeriod: 2m
