# Up to ten virtual machines in Pods, with two kept ready. Each serves one lease.
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: VirtualTargetClass
metadata:
  name: qemu-x86
spec:
  provisioner: qemu.jumpstarter.dev
  parameters:
    arch: x86_64
    resources: { cpu: 2, memory: 2Gi, storage: 16Gi }
  scheduling:
    nodeSelector: { kubernetes.io/arch: amd64 }
    resources:
      requests: { cpu: "2", memory: 2560Mi }
---
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: ExporterSet
metadata:
  name: qemu-x86
spec:
  virtualTargetClassName: qemu-x86
  minAvailableReplicas: 2
  maxReplicas: 10
  selector:
    matchLabels: { board: qemu-x86 }
  template:
    metadata:
      labels: { board: qemu-x86 }
    spec:
      drivers:
        - name: qemu
          type: jumpstarter_driver_qemu.driver.Qemu
        - name: power
          ref: qemu.power
