# What `jmp create lease -l board=rpi4 --duration 2h` makes. It waits until such a board is free.
apiVersion: jumpstarter.dev/v1alpha1
kind: Lease
metadata:
  name: bring-up
spec:
  clientRef: { name: dev }
  selector:
    matchLabels: { board: rpi4 }
  duration: 2h
