# A cold pool of virtual machines on the operator's own host. It needs QEMU there, and
# jumpstarter-driver-qemu installed beside jmp.
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: VirtualTargetClass
metadata:
  name: host-vm
spec:
  provisioner: process.jumpstarter.dev
---
apiVersion: virtualtarget.jumpstarter.dev/v1alpha1
kind: ExporterSet
metadata:
  name: host-vm
spec:
  virtualTargetClassName: host-vm
  maxReplicas: 2
  selector:
    matchLabels: { board: host-vm }
  template:
    metadata:
      labels: { board: host-vm }
    spec:
      drivers:
        - name: qemu
          type: jumpstarter_driver_qemu.driver.Qemu
          config: { arch: x86_64, smp: 1, mem: 128M }
