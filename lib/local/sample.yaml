# The sample lab of `rollcall local`.
apiVersion: jumpstarter.dev/v1alpha1
kind: Client
metadata:
  name: dev
spec: {}
---
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: VirtualTargetClass
metadata:
  name: mock
spec:
  provisioner: process.jumpstarter.dev
---
# Boards that are always up, and serve one lease after another.
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: ExporterSet
metadata:
  name: warm
spec:
  virtualTargetClassName: mock
  minReplicas: 3
  maxReplicas: 3
  recycleStrategy: InPlaceReuse
  selector:
    matchLabels: { pool: warm }
  template:
    metadata:
      labels: { pool: warm, board: mock }
    spec:
      drivers:
        - name: power
          type: jumpstarter_driver_power.driver.MockPower
---
# No board until a lease asks for one, and none again afterwards.
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: ExporterSet
metadata:
  name: cold
spec:
  virtualTargetClassName: mock
  minReplicas: 0
  maxReplicas: 4
  scaleDownCooldown: 10s
  recycleStrategy: ExitAndReplace
  selector:
    matchLabels: { pool: cold }
  template:
    metadata:
      labels: { pool: cold, board: mock }
    spec:
      drivers:
        - name: power
          type: jumpstarter_driver_power.driver.MockPower
