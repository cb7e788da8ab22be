# A cold pool of mock boards. Each lease gets a new `jmp run` process beside the operator.
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: VirtualTargetClass
metadata:
  name: scratch
spec:
  provisioner: process.jumpstarter.dev
---
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: ExporterSet
metadata:
  name: scratch
spec:
  virtualTargetClassName: scratch
  maxReplicas: 4
  selector:
    matchLabels: { board: scratch }
  template:
    metadata:
      labels: { board: scratch }
    spec:
      drivers:
        - name: power
          type: jumpstarter_driver_power.driver.MockPower
